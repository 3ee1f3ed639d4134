-- An alarm when a service's heartbeat is not followed by another within 30 seconds.
-- Under DURATION the pattern must take every row of that time, and this one takes only one.

CREATE STREAM heartbeats (ts TIMESTAMP, service VARCHAR) TIME BY ts
  FROM FILE 'data/heartbeats.csv';

CREATE QUERY missed AS
  SELECT * FROM heartbeats MATCH_RECOGNIZE (
    PARTITION BY service
    MEASURES beat.ts AS last_heard
    PATTERN (beat) DURATION 30 SECONDS);
