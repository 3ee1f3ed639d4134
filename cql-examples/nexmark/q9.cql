-- The winning bid of each auction: the highest, and of those the first.

SELECT * FROM valid_bid PARTITION BY id ORDER BY price DESC, ts, extra LIMIT 1;
