-- The highest bid of each ten seconds.

SELECT auction, price, bidder, ts, extra FROM bid [TUMBLE 10 SECONDS] ORDER BY price DESC LIMIT 1 WITH TIES;
