-- Log to the file system: each bid with the day and the minute under which it is filed.

SELECT auction, bidder, price, ts, extra, to_char(ts, 'yyyy-MM-dd') AS day, to_char(ts, 'HH:mm') AS minute FROM bid;
