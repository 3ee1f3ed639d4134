-- Each seller's average winning price, over the ten auctions that close last.

WITH won AS (SELECT id, seller, expires, MAX(price) AS price FROM valid_bid GROUP BY id, seller, expires),
     latest AS (SELECT * FROM won PARTITION BY seller ORDER BY expires DESC, id DESC LIMIT 10)
SELECT seller, SUM(price) / COUNT(*) AS mean FROM latest GROUP BY seller
EVALUATE EVERY 2 SECONDS;
