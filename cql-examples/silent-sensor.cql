-- An alarm when a sensor has said nothing for five minutes: its last reading leaves the window.
-- On a live source, add IDLE AFTER, so that time goes on when every sensor is silent.

CREATE STREAM readings (ts TIMESTAMP, sensor VARCHAR, celsius DOUBLE) TIME BY ts
  FROM FILE 'data/temperatures.csv';

CREATE QUERY silent AS
  DSTREAM(SELECT sensor, ts AS last_heard, celsius FROM readings [PARTITION BY sensor ROWS 1 RANGE 5 MINUTES])
  DIFFERENCE USING (sensor);
