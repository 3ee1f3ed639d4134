-- Orders that are not paid within a quarter of an hour, reported when that time is up.
-- The last order still has time when the input ends, so only --drain or --until reports it.

CREATE STREAM events (ts TIMESTAMP, kind VARCHAR, order_id INT) TIME BY ts
  FROM FILE 'data/order-events.csv';

CREATE VIEW orders AS SELECT * FROM events WHERE kind = 'ordered';
CREATE VIEW payments AS SELECT * FROM events WHERE kind = 'paid';

CREATE QUERY unpaid AS
  SELECT o.order_id, o.ts AS ordered
  FROM orders o LEFT JOIN payments p WITHIN 15 MINUTES AFTER ON p.order_id = o.order_id
  WHERE p.order_id IS NULL;
