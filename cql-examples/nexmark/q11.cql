-- User sessions: how many bids did each bidder make before a pause of ten seconds?

SELECT bidder, COUNT(*) AS bids, window_start, window_end FROM bid [PARTITION BY bidder SESSION 10 SECONDS];
