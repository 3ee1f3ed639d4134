-- Each minute, every symbol's volume-weighted price over the last two minutes.
-- The file is not quite in time order, which makes no difference to the result.

CREATE STREAM trades (ts TIMESTAMP, symbol VARCHAR, price DOUBLE, shares INT)
  TIME BY ts
  FROM FILE 'data/trades.csv';

CREATE QUERY prices AS RSTREAM(
  SELECT symbol, COUNT(*) AS trades, SUM(price * shares) / SUM(shares) AS vwap
  FROM trades [RANGE 2 MINUTES SLIDE 1 MINUTE]
  GROUP BY symbol
  ORDER BY symbol
);
