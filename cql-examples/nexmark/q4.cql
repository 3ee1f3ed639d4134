-- The average winning price in each category, in whole cents.

SELECT category, SUM(price) / COUNT(*) AS mean
FROM (SELECT category, MAX(price) AS price FROM valid_bid GROUP BY id, category)
GROUP BY category
EVALUATE EVERY 2 SECONDS;
