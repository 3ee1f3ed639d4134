-- The ten highest bids of each auction, with their places.

SELECT *, ROW_NUMBER() OVER (PARTITION BY auction ORDER BY price DESC, ts, extra) AS place FROM bid QUALIFY place <= 10;
