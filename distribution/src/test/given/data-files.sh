cat >sales.csv <<'EOF'
day;zip;Unit price
01/02/2024;01067;12,50
03/02/2024;10115;NA
EOF
