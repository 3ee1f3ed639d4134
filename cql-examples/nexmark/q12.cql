-- Processing time: how many bids did each bidder make in ten seconds of the wall clock?

-- A stream has one kind of time, so the bids are sent to this one in place of `bid`.
CREATE STREAM arriving_bid (
  auction BIGINT NOT NULL, bidder BIGINT NOT NULL, price BIGINT NOT NULL, channel VARCHAR, url VARCHAR,
  ts TIMESTAMP NOT NULL, extra VARCHAR
) TIME BY ARRIVAL;

SELECT bidder, COUNT(*) AS bids, window_start, window_end FROM arriving_bid [TUMBLE 10 SECONDS] GROUP BY bidder;
