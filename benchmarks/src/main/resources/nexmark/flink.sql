-- The Nexmark queries in Flink SQL. Each gives the columns of its namesake in cql-examples/nexmark.

CREATE TABLE events (
  person ROW<id BIGINT, name STRING, email STRING, credit_card STRING, city STRING, state STRING, extra STRING>,
  auction ROW<id BIGINT, item STRING, description STRING, opening BIGINT, reserve BIGINT, expires TIMESTAMP(3),
              seller BIGINT, category BIGINT, extra STRING>,
  bid ROW<auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, url STRING, extra STRING>,
  kind INT NOT NULL,
  ts TIMESTAMP(3) NOT NULL,
  WATERMARK FOR ts AS ts - INTERVAL '0.001' SECOND
) WITH ('connector' = 'nexmark');

CREATE TABLE side_input (id BIGINT, label STRING) WITH ('connector' = 'nexmark');

CREATE VIEW person AS SELECT e.person.id, e.person.name, e.person.city, e.person.state, ts FROM events e WHERE kind = 0;

CREATE VIEW auction AS
SELECT e.auction.id, e.auction.item, e.auction.description, e.auction.opening, e.auction.reserve, ts, e.auction.expires,
       e.auction.seller, e.auction.category, e.auction.extra
FROM events e WHERE kind = 1;

CREATE VIEW bid AS
SELECT e.bid.auction, e.bid.bidder, e.bid.price, e.bid.channel, e.bid.url, ts, e.bid.extra FROM events e WHERE kind = 2;

CREATE VIEW arriving_bid AS SELECT *, PROCTIME() AS arrival FROM bid;

CREATE VIEW valid_bid AS
SELECT a.id, a.item, a.description, a.opening, a.reserve, a.ts AS opened, a.expires, a.seller, a.category,
       a.extra AS auction_extra, b.bidder, b.price, b.ts, b.extra
FROM auction a JOIN bid b ON a.id = b.auction AND b.ts BETWEEN a.ts AND a.expires;

CREATE VIEW q0 AS SELECT auction, bidder, price, ts, extra FROM bid;

CREATE VIEW q1 AS SELECT auction, bidder, 0.908 * price, ts, extra FROM bid;

CREATE VIEW q2 AS SELECT auction, price FROM bid WHERE MOD(auction, 123) = 0;

CREATE VIEW q3 AS
SELECT p.name, p.city, p.state, a.id FROM auction a JOIN person p ON p.id = a.seller
WHERE a.category = 10 AND p.state IN ('OR', 'ID', 'CA');

CREATE VIEW q4 AS
SELECT category, AVG(price) FROM (SELECT category, MAX(price) AS price FROM valid_bid GROUP BY id, category)
GROUP BY category;

-- A window's top-N cannot keep ties, which are common among counts.
CREATE VIEW q5 AS
WITH counts AS (
  SELECT window_start, window_end, auction, COUNT(*) AS bids
  FROM HOP(TABLE bid, DESCRIPTOR(ts), INTERVAL '2' SECOND, INTERVAL '10' SECOND)
  GROUP BY window_start, window_end, auction)
SELECT c.auction, c.bids
FROM counts c JOIN (SELECT window_start, window_end, MAX(bids) AS bids FROM counts GROUP BY window_start, window_end) m
ON c.window_start = m.window_start AND c.window_end = m.window_end AND c.bids = m.bids;

CREATE VIEW q6 AS
SELECT seller, AVG(price) FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY seller ORDER BY expires DESC, id DESC) AS place
  FROM (SELECT id, seller, expires, MAX(price) AS price FROM valid_bid GROUP BY id, seller, expires))
WHERE place <= 10 GROUP BY seller;

-- This would drop a tie for the highest price, but there is none, and it saves a join of all the bids.
CREATE VIEW q7 AS
SELECT auction, price, bidder, ts, extra FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY price DESC) AS place
  FROM TUMBLE(TABLE bid, DESCRIPTOR(ts), INTERVAL '10' SECOND))
WHERE place <= 1;

CREATE VIEW q8 AS
SELECT p.id, p.name, p.window_start
FROM (SELECT id, name, window_start, window_end FROM TUMBLE(TABLE person, DESCRIPTOR(ts), INTERVAL '10' SECOND)
      GROUP BY id, name, window_start, window_end) p
JOIN (SELECT seller, window_start, window_end FROM TUMBLE(TABLE auction, DESCRIPTOR(ts), INTERVAL '10' SECOND)
      GROUP BY seller, window_start, window_end) a
ON a.seller = p.id AND a.window_start = p.window_start AND a.window_end = p.window_end;

CREATE VIEW q9 AS
SELECT id, item, description, opening, reserve, opened, expires, seller, category, auction_extra, bidder, price, ts, extra
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY price DESC, ts, extra) AS place FROM valid_bid)
WHERE place <= 1;

CREATE VIEW q10 AS
SELECT auction, bidder, price, ts, extra, DATE_FORMAT(ts, 'yyyy-MM-dd'), DATE_FORMAT(ts, 'HH:mm') FROM bid;

CREATE VIEW q11 AS
SELECT bidder, COUNT(*), SESSION_START(ts, INTERVAL '10' SECOND), SESSION_END(ts, INTERVAL '10' SECOND)
FROM bid GROUP BY bidder, SESSION(ts, INTERVAL '10' SECOND);

CREATE VIEW q12 AS
SELECT bidder, COUNT(*), window_start, window_end
FROM TUMBLE(TABLE arriving_bid, DESCRIPTOR(arrival), INTERVAL '10' SECOND) GROUP BY bidder, window_start, window_end;

CREATE VIEW q13 AS
SELECT b.auction, b.bidder, b.price, b.ts, s.label
FROM arriving_bid b JOIN side_input FOR SYSTEM_TIME AS OF b.arrival s ON s.id = MOD(b.auction, 10000);

CREATE VIEW q14 AS
SELECT auction, bidder, 0.908 * price,
       CASE WHEN HOUR(ts) BETWEEN 8 AND 18 THEN 'dayTime'
            WHEN HOUR(ts) NOT BETWEEN 7 AND 19 THEN 'nightTime'
            ELSE 'otherTime' END,
       ts, extra, count_char(extra, 'c')
FROM bid WHERE 0.908 * price > 1000000 AND 0.908 * price < 50000000;

CREATE VIEW q15 AS
SELECT CAST(ts AS DATE),
       COUNT(*),
       COUNT(*) FILTER (WHERE price < 10000),
       COUNT(*) FILTER (WHERE price >= 10000 AND price < 1000000),
       COUNT(*) FILTER (WHERE price >= 1000000),
       COUNT(DISTINCT bidder),
       COUNT(DISTINCT bidder) FILTER (WHERE price < 10000),
       COUNT(DISTINCT bidder) FILTER (WHERE price >= 10000 AND price < 1000000),
       COUNT(DISTINCT bidder) FILTER (WHERE price >= 1000000),
       COUNT(DISTINCT auction),
       COUNT(DISTINCT auction) FILTER (WHERE price < 10000),
       COUNT(DISTINCT auction) FILTER (WHERE price >= 10000 AND price < 1000000),
       COUNT(DISTINCT auction) FILTER (WHERE price >= 1000000)
FROM bid GROUP BY CAST(ts AS DATE);

CREATE VIEW q16 AS
SELECT channel, CAST(ts AS DATE), DATE_FORMAT(MAX(ts), 'HH:mm'),
       COUNT(*),
       COUNT(*) FILTER (WHERE price < 10000),
       COUNT(*) FILTER (WHERE price >= 10000 AND price < 1000000),
       COUNT(*) FILTER (WHERE price >= 1000000),
       COUNT(DISTINCT bidder),
       COUNT(DISTINCT bidder) FILTER (WHERE price < 10000),
       COUNT(DISTINCT bidder) FILTER (WHERE price >= 10000 AND price < 1000000),
       COUNT(DISTINCT bidder) FILTER (WHERE price >= 1000000),
       COUNT(DISTINCT auction),
       COUNT(DISTINCT auction) FILTER (WHERE price < 10000),
       COUNT(DISTINCT auction) FILTER (WHERE price >= 10000 AND price < 1000000),
       COUNT(DISTINCT auction) FILTER (WHERE price >= 1000000)
FROM bid GROUP BY channel, CAST(ts AS DATE);

CREATE VIEW q17 AS
SELECT auction, CAST(ts AS DATE),
       COUNT(*),
       COUNT(*) FILTER (WHERE price < 10000),
       COUNT(*) FILTER (WHERE price >= 10000 AND price < 1000000),
       COUNT(*) FILTER (WHERE price >= 1000000),
       MIN(price), MAX(price), AVG(price), SUM(price)
FROM bid GROUP BY auction, CAST(ts AS DATE);

CREATE VIEW q18 AS
SELECT auction, bidder, price, channel, url, ts, extra
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY bidder, auction ORDER BY ts DESC) AS place FROM bid)
WHERE place <= 1;

CREATE VIEW q19 AS
SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY auction ORDER BY price DESC, ts, extra) AS place FROM bid)
WHERE place <= 10;

CREATE VIEW q20 AS
SELECT b.auction, b.bidder, b.price, b.channel, b.url, CAST(b.ts AS TIMESTAMP(3)), b.extra, a.item, a.description,
       a.opening, a.reserve, CAST(a.ts AS TIMESTAMP(3)), a.expires, a.seller, a.category, a.extra AS auction_extra
FROM bid b JOIN auction a ON a.id = b.auction WHERE a.category = 10;

CREATE VIEW q21 AS
SELECT * FROM (
  SELECT auction, bidder, price, channel,
         CASE LOWER(channel) WHEN 'apple' THEN '0' WHEN 'google' THEN '1' WHEN 'facebook' THEN '2' WHEN 'baidu' THEN '3'
              ELSE REGEXP_EXTRACT(url, '(&|^)channel_id=([^&]*)', 2) END AS channel_id
  FROM bid)
WHERE channel_id IS NOT NULL;

CREATE VIEW q22 AS
SELECT auction, bidder, price, channel, SPLIT_INDEX(url, '/', 3), SPLIT_INDEX(url, '/', 4), SPLIT_INDEX(url, '/', 5)
FROM bid;
