-- A V in prices: two or more falls, then rises for as long as they last.
-- The top of one V can be the start of the next.

CREATE STREAM quotes (ts TIMESTAMP, symbol VARCHAR, price DECIMAL(9, 2)) TIME BY ts
  FROM FILE 'data/quotes.csv';

CREATE QUERY dips AS
  SELECT * FROM quotes MATCH_RECOGNIZE (
    PARTITION BY symbol
    MEASURES peak.price AS opened, LAST(down.price) AS bottom, LAST(up.price) AS closed
    AFTER MATCH SKIP TO LAST up
    PATTERN (peak down{2,} up+) WITHIN 1 HOUR
    DEFINE down AS price < PREV(price), up AS price > PREV(price));
