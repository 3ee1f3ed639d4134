-- Visitors who look at a product, put that product in the basket and pay, within half an hour.
-- Whatever else they do between those steps is skipped.

CREATE STREAM clicks (ts TIMESTAMP, visitor VARCHAR, action VARCHAR, product VARCHAR) TIME BY ts
  FROM FILE 'data/clicks.csv';

CREATE QUERY conversions AS
  SELECT * FROM clicks MATCH_RECOGNIZE (
    PARTITION BY visitor
    MEASURES seen.product AS product, paid.ts - seen.ts AS took
    AFTER MATCH SKIP PAST LAST ROW
    PATTERN (seen chosen paid) WITHIN 30 MINUTES SKIP UNMATCHED ROWS
    DEFINE seen   AS action = 'view',
           chosen AS action = 'add' AND product = seen.product,
           paid   AS action = 'pay');
