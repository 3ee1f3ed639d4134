-- Sales for each day in Berlin, where 31 March 2024 has 23 hours. A day without sales gives a zero.

SET TIME ZONE 'Europe/Berlin';

CREATE STREAM sales (ts TIMESTAMP, amount DECIMAL(10,2)) TIME BY ts
  FROM FILE 'data/sales.csv';

CREATE QUERY daily AS
  SELECT window_date AS day, COUNT(*) AS sales, COALESCE(SUM(amount), 0) AS total
  FROM sales [TUMBLE 1 DAY INCLUDE EMPTY];
