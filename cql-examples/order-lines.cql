-- One row for each line of each order, from nested JSON.

CREATE STREAM orders (
  placed   TIMESTAMP,
  id       INT,
  customer ROW<name VARCHAR, city VARCHAR>,
  lines    ARRAY<ROW<sku VARCHAR, quantity INT, price DECIMAL(7,2)>>
) TIME BY placed
  FROM FILE 'data/orders.jsonl';

-- An order without lines gives no row.
CREATE QUERY order_lines AS
  SELECT o.id, o.customer.city AS city, l.sku, l.quantity * l.price AS total
  FROM orders o, UNNEST(o.lines) AS l;
