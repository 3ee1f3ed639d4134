-- The disk monitor as a service. Hosts post their readings; every five minutes the latest of each
-- mounted disk goes to a metrics service; and a mail goes out when a disk is mounted or unmounted.
--
--   CQL_TOKEN=secret cql serve cql-examples/disk-monitor-live.cql --state monitor-state
--   curl -H 'Authorization: Bearer secret' localhost:8080/streams/readings \
--     -d '{"host": "db1", "disk": "sda1", "mounted": true, "usage": {"percent": 78.5}}'

-- With no TIME BY, a reading is stamped on arrival, and the server's clock moves the windows.
CREATE STREAM readings (
  host         VARCHAR NOT NULL,
  disk         VARCHAR NOT NULL,
  mounted      BOOLEAN NOT NULL,
  used_percent DOUBLE PATH '$.usage.percent'
);

-- The window keeps one row for each disk, and forgets a disk that is silent for ten minutes.
CREATE QUERY metrics AS RSTREAM(
  SELECT host, disk, used_percent
  FROM readings [PARTITION BY host, disk ROWS 1 RANGE 10 MINUTES SLIDE 5 MINUTES]
  WHERE mounted
  ORDER BY host, disk
)
INTO HTTP 'http://localhost:9000/metrics' WITH (
  batch = 500,
  body = '{"metric": "disk.used", "time": "{{_time}}", "host": "{{host}}", "disk": "{{disk}}", "value": {{used_percent}}}'
);

-- A disk's first reading has nothing to differ from, so it sends no mail.
CREATE QUERY mounts AS
  SELECT host, disk, CASE WHEN mounted THEN 'mounted' ELSE 'unmounted' END AS state
  FROM readings
  QUALIFY mounted <> LAG(mounted) OVER (PARTITION BY host, disk RANGE 30 DAYS PRECEDING)
INTO MAIL 'smtp://localhost:1025' WITH (
  from = 'monitor@example.com',
  to = 'operations@example.com',
  subject = '{{disk}} on {{host}} is {{state}}',
  body = 'Disk {{disk}} on {{host}} was reported {{state}} at {{_time}}.'
);
