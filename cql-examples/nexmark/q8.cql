-- New users: people who opened an auction in the ten seconds in which they joined.

SELECT DISTINCT p.id, p.name, window_start
FROM person [TUMBLE 10 SECONDS] p JOIN auction [TUMBLE 10 SECONDS] a ON a.seller = p.id;
