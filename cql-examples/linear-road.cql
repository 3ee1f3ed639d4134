-- The tolls and accident warnings of the Linear Road benchmark. Each car reports every 30 seconds.
-- A position is in feet, and rises in direction 0. Lane 0 is the entrance ramp and lane 4 the exit.

CREATE STREAM reports (
  ts TIMESTAMP NOT NULL FORMAT 'epoch_seconds', car INT NOT NULL, speed INT NOT NULL,
  road INT NOT NULL, lane INT NOT NULL, direction INT NOT NULL, position INT NOT NULL
) TIME BY ts
  FROM FILE 'data/linear-road.csv';

-- A segment is a mile long.
CREATE VIEW located AS SELECT *, position / 5280 AS segment FROM reports;

-- The first report of a car in a segment, unless it is leaving the road.
CREATE VIEW entries AS
  SELECT ts, car, road, direction, segment FROM located
  QUALIFY lane <> 4 AND segment IS DISTINCT FROM LAG(segment) OVER (PARTITION BY car RANGE 45 SECONDS PRECEDING);

-- The fourth report in a row from one place, and any after it.
CREATE VIEW stops AS
  SELECT car, road, direction, lane, position FROM reports
  QUALIFY lane BETWEEN 1 AND 3
      AND COUNT(*) OVER (PARTITION BY car, road, direction, lane, position RANGE 100 SECONDS PRECEDING) = 4;

-- Two cars stopped in one place in one minute. The row comes at the end of that minute.
CREATE VIEW accidents AS
  SELECT road, direction, position / 5280 AS segment FROM stops [TUMBLE 1 MINUTE]
  GROUP BY road, direction, lane, position HAVING COUNT(DISTINCT car) >= 2;

-- All through the next minute, an accident affects its own segment and the four that lead to it.
CREATE VIEW dangers AS
  SELECT road, direction, segment + IF(direction = 0, -miles, miles) AS segment, MIN(miles) AS miles
  FROM accidents [RANGE 1 MINUTE], UNNEST(ARRAY[0, 1, 2, 3, 4]) AS u(miles)
  GROUP BY road, direction, segment + IF(direction = 0, -miles, miles);

-- Each segment's cars in each minute, and the mean of their mean speeds.
CREATE VIEW minutes AS
  SELECT road, direction, segment, COUNT(*) AS cars, AVG(speed) AS speed
  FROM (SELECT road, direction, segment, AVG(speed) AS speed FROM located [TUMBLE 1 MINUTE]
        GROUP BY road, direction, segment, car) [TUMBLE 1 MINUTE]
  GROUP BY road, direction, segment;

-- The last minute's cars, and the speed over the last five.
CREATE VIEW crowds AS SELECT road, direction, segment, cars FROM minutes [RANGE 1 MINUTE];
CREATE VIEW speeds AS
  SELECT road, direction, segment, AVG(speed) AS speed FROM minutes [RANGE 5 MINUTES] GROUP BY road, direction, segment;

-- A segment has a toll while it is slow and crowded, unless there is an accident ahead.
CREATE QUERY tolls AS
  SELECT e.car, e.segment, s.speed,
         IF(s.speed < 40 AND c.cars > 50 AND d.miles IS NULL, 2 * (c.cars - 50) * (c.cars - 50), 0) AS toll
  FROM entries e
  LEFT JOIN speeds FOR SYSTEM_TIME AS OF e.ts s ON s.road = e.road AND s.direction = e.direction AND s.segment = e.segment
  LEFT JOIN crowds FOR SYSTEM_TIME AS OF e.ts c ON c.road = e.road AND c.direction = e.direction AND c.segment = e.segment
  LEFT JOIN dangers FOR SYSTEM_TIME AS OF e.ts d ON d.road = e.road AND d.direction = e.direction AND d.segment = e.segment;

CREATE QUERY warnings AS
  SELECT e.car, e.segment, d.miles
  FROM entries e
  JOIN dangers FOR SYSTEM_TIME AS OF e.ts d ON d.road = e.road AND d.direction = e.direction AND d.segment = e.segment;
