-- Each message once, from a sender that retries. An id is remembered for ten minutes, and no longer.

CREATE STREAM deliveries (ts TIMESTAMP, id VARCHAR, attempt INT) TIME BY ts
  FROM FILE 'data/deliveries.csv';

CREATE QUERY messages AS
  ISTREAM(SELECT id, attempt, ts FROM deliveries [PARTITION BY id FIRST RANGE 10 MINUTES]);
