-- Each payment in euros, at the rate of its own moment, with the name of its shop.

CREATE STREAM payments (ts TIMESTAMP, shop INT, currency VARCHAR, amount DECIMAL(9,2))
  TIME BY ts
  FROM FILE 'data/payments.csv';

-- A relation changes over time: a new rate replaces the one with the same key.
CREATE RELATION rates (ts TIMESTAMP, currency VARCHAR PRIMARY KEY, rate DECIMAL(6,4))
  TIME BY ts
  FROM FILE 'data/rates.csv';

-- A table is there before the first payment.
CREATE TABLE shops (id INT PRIMARY KEY, name VARCHAR) FROM FILE 'data/shops.csv';

-- Each join costs one probe a payment, and no payment is kept.
CREATE QUERY in_euros AS
  SELECT COALESCE(s.name, 'unknown') AS shop, p.currency,
         CAST(p.amount * r.rate AS DECIMAL(11,2)) AS euros
  FROM payments p
  JOIN rates FOR SYSTEM_TIME AS OF p.ts r ON r.currency = p.currency
  LEFT JOIN shops s ON s.id = p.shop;
