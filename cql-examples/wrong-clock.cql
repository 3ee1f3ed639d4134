-- Steps by the hour, from phones that upload in batches. The clock of p2 is years behind.
-- A phone stamps `occurred` and `sent`, and the server `received`, so the last two show its error.

CREATE STREAM steps (
  phone    VARCHAR,
  steps    INT,
  occurred TIMESTAMP,
  sent     TIMESTAMP,
  received TIMESTAMP
) TIME BY occurred + (received - sent) LATENESS 2 HOURS
  FROM FILE 'data/steps.csv';

CREATE QUERY hourly AS
  SELECT window_start AS hour, phone, SUM(steps) AS steps
  FROM steps [TUMBLE 1 HOUR]
  GROUP BY phone ORDER BY phone;
