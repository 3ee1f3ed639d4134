cp cql-examples/data/trades.csv .
gzip <trades.csv >today.csv.gz
cat >wrong.cql <<'EOF'
CREATE STREAM trades (price DOUBLE);
SELECT prise FROM trades;
EOF
