-- Each minute, the two symbols with the most shares traded in the last two minutes.

CREATE STREAM trades (ts TIMESTAMP, symbol VARCHAR, shares INT)
  TIME BY ts
  FROM FILE 'data/trades.csv';

CREATE QUERY leaders AS RSTREAM(
  SELECT symbol, SUM(shares) AS volume
  FROM trades [RANGE 2 MINUTES SLIDE 1 MINUTE]
  GROUP BY symbol
  ORDER BY volume DESC LIMIT 2
);
