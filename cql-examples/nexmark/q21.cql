-- Each bid with the number of its channel, which is well known or else is in the URL.

SELECT * FROM (
  SELECT auction, bidder, price, channel,
         CASE lower(channel) WHEN 'apple' THEN '0' WHEN 'google' THEN '1' WHEN 'facebook' THEN '2' WHEN 'baidu' THEN '3'
              ELSE regexp_match(url, '(&|^)channel_id=([^&]*)')[2] END AS channel_id
  FROM bid)
WHERE channel_id IS NOT NULL;
