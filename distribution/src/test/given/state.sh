trades="CREATE STREAM trades (ts TIMESTAMP, shares INT) TIME BY ts FROM FILE 'cql-examples/data/trades.csv';"
cat >alerts.cql <<EOF
$trades
CREATE QUERY big AS SELECT SUM(shares) FROM trades [RANGE 1 MINUTE] HAVING SUM(shares) > 500;
CREATE QUERY hourly AS SELECT COUNT(*) FROM trades [TUMBLE 1 HOUR];
CREATE QUERY old AS SELECT MAX(shares) FROM trades [ROWS 3];
EOF
cql run alerts.cql --state alerts.state
cat >alerts.cql <<EOF
$trades
CREATE QUERY big AS SELECT SUM(shares) FROM trades [RANGE 1 MINUTE] HAVING SUM(shares) > 900;
CREATE QUERY fresh AS SELECT shares FROM trades;
CREATE QUERY hourly AS SELECT COUNT(*) FROM trades [TUMBLE 2 HOURS];
EOF
