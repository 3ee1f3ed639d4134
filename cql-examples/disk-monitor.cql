-- Every five minutes, the latest reading of each mounted disk.

CREATE STREAM readings (
  ts           TIMESTAMP,
  host         VARCHAR,
  disk         VARCHAR,
  mounted      BOOLEAN,
  used_percent DOUBLE PATH '$.usage.percent'
) TIME BY ts
  FROM FILE 'data/disk-readings.jsonl';

-- The window keeps one row for each disk, and forgets a disk that is silent for ten minutes.
-- WHERE comes after the window, so a disk drops out as soon as it reports being unmounted.
CREATE QUERY disks AS RSTREAM(
  SELECT host, disk, used_percent, ts AS measured
  FROM readings [PARTITION BY host, disk ROWS 1 RANGE 10 MINUTES SLIDE 5 MINUTES]
  WHERE mounted
  ORDER BY host, disk
);
