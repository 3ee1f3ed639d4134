-- Auction statistics: each day's bids and prices for each auction.

SELECT auction, CAST(ts AS DATE) AS day,
       COUNT(*) AS bids,
       COUNT(*) FILTER (WHERE price < 10000) AS low_bids,
       COUNT(*) FILTER (WHERE price >= 10000 AND price < 1000000) AS middle_bids,
       COUNT(*) FILTER (WHERE price >= 1000000) AS high_bids,
       MIN(price) AS least, MAX(price) AS most, SUM(price) / COUNT(*) AS mean, SUM(price) AS total
FROM bid
GROUP BY auction, CAST(ts AS DATE)
EVALUATE EVERY 2 SECONDS;
