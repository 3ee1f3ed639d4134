-- Each bidder's last bid on each auction.

SELECT * FROM bid [PARTITION BY bidder, auction ROWS 1];
