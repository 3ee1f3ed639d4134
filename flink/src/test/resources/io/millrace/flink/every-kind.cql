-- A query for each way in which a query can be laid out on Flink.
CREATE STREAM trades (ts TIMESTAMP, n INT NOT NULL, symbol VARCHAR, qty INT) TIME BY ts LATENESS 2 SECONDS
  FROM FILE 'trades.csv';
CREATE STREAM orders (at BIGINT, m INT NOT NULL, symbol VARCHAR) TIME BY from_epoch_millis(at)
  FROM FILE 'orders-*.csv';
CREATE RELATION rates (ts TIMESTAMP, symbol VARCHAR PRIMARY KEY, rate INT) TIME BY ts FROM FILE 'rates.csv';
CREATE TABLE sectors (symbol VARCHAR PRIMARY KEY, sector VARCHAR) FROM FILE 'sectors.csv';

CREATE QUERY chained AS SELECT n, 100 / qty AS share FROM trades WHERE symbol <> 'c';
CREATE QUERY keyed AS SELECT symbol, COUNT(*) AS c, LAST(n) AS newest FROM trades [RANGE 3 SECONDS] GROUP BY symbol;
CREATE QUERY failing AS SELECT symbol, SUM(100 / qty) AS total FROM trades [TUMBLE 5 SECONDS] GROUP BY symbol;
CREATE QUERY two_phases AS SELECT COUNT(*) AS c, MAX(qty) AS most FROM trades [HOP 6 SECONDS EVERY 2 SECONDS];
CREATE QUERY regrouped AS SELECT qty, COUNT(*) AS c FROM trades [PARTITION BY symbol ROWS 2] GROUP BY qty;
CREATE QUERY one_place AS ISTREAM(SELECT SUM(n) AS total FROM trades [ROWS 3]);
CREATE QUERY paired AS SELECT n, m FROM trades t LEFT JOIN orders o WITHIN 1 SECOND ON t.symbol = o.symbol;
CREATE QUERY ties_of_files AS SELECT m, LAG(m) OVER (PARTITION BY symbol) AS before FROM orders;
CREATE QUERY looked_up AS SELECT n, sector FROM trades t JOIN sectors s ON t.symbol = s.symbol;
CREATE QUERY priced AS SELECT n, rate FROM trades t JOIN rates FOR SYSTEM_TIME AS OF t.ts r ON t.symbol = r.symbol;
CREATE QUERY of_a_table AS SELECT COUNT(*) AS c FROM sectors;
CREATE QUERY early AS SELECT symbol, COUNT(*) AS c FROM trades [TUMBLE 5 SECONDS] GROUP BY symbol EMIT EARLY;
CREATE QUERY shifted AS SELECT COUNT(*) AS c FROM SHIFT(orders, 1 HOUR) [RANGE 2 SECONDS];
CREATE QUERY falls AS SELECT * FROM trades MATCH_RECOGNIZE (
  PARTITION BY symbol MEASURES A.n AS first, LAST(B.n) AS last PATTERN (A B+) DEFINE B AS qty < PREV(qty));
CREATE QUERY faults AS SELECT source, position, reason FROM rejected_rows;
