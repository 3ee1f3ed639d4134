-- Calculation: a filter and a projection that take some work.

CREATE FUNCTION count_char(text VARCHAR, letter VARCHAR) RETURNS INT AS length(text) - length(replace(text, letter, ''));

SELECT auction, bidder, 0.908 * price AS euros,
       CASE WHEN EXTRACT(HOUR FROM ts) BETWEEN 8 AND 18 THEN 'dayTime'
            WHEN EXTRACT(HOUR FROM ts) NOT BETWEEN 7 AND 19 THEN 'nightTime'
            ELSE 'otherTime' END AS time_of_day,
       ts, extra, count_char(extra, 'c') AS cs
FROM bid
WHERE 0.908 * price > 1000000 AND 0.908 * price < 50000000;
