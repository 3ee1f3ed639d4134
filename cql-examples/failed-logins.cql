-- An alarm when a user has three failed logins within a minute, and the all-clear when that ends.
-- The file has a title line, semicolons and local times, as a spreadsheet would save it.

CREATE STREAM logins (
  time   TIMESTAMP FORMAT 'dd/MM/yyyy HH:mm:ss' ZONE 'Europe/Berlin',
  user   VARCHAR,
  result VARCHAR
) TIME BY time
  FROM FILE 'data/logins.csv';

CREATE VIEW suspects AS
  SELECT user FROM logins [RANGE 1 MINUTE]
  WHERE result = 'denied'
  GROUP BY user HAVING COUNT(*) >= 3;

CREATE QUERY alarm AS ISTREAM(SELECT user FROM suspects);
CREATE QUERY all_clear AS DSTREAM(SELECT user FROM suspects);
