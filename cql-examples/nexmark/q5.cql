-- Hot items: the auctions with the most bids in the last ten seconds.

SELECT auction, COUNT(*) AS bids
FROM bid [HOP 10 SECONDS EVERY 2 SECONDS]
GROUP BY auction
ORDER BY bids DESC LIMIT 1 WITH TIES;
