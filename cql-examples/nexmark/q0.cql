-- Pass through: the cost of getting a row in and out.

SELECT auction, bidder, price, ts, extra FROM bid;
