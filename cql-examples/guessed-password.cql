-- Five or more failed logins in a row and then a success, all within ten minutes.

CREATE STREAM attempts (ts TIMESTAMP, account VARCHAR, address VARCHAR, ok BOOLEAN) TIME BY ts
  FROM FILE 'data/attempts.csv';

CREATE QUERY guessed AS
  SELECT * FROM attempts MATCH_RECOGNIZE (
    PARTITION BY account
    MEASURES COUNT(failure.*) AS failures, FIRST(ts) AS since, success.address AS address
    PATTERN (failure{5,} success) WITHIN 10 MINUTES
    DEFINE failure AS NOT ok, success AS ok);
