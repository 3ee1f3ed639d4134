-- An alert with hysteresis. It fires on the very reading that passes 90 degrees, and not again
-- until the boiler has cooled below 80. With ^, a boiler that is hot from the start fires too.

CREATE STREAM readings (ts TIMESTAMP, boiler VARCHAR, celsius INT) TIME BY ts
  FROM FILE 'data/boilers.csv';

CREATE QUERY overheating AS
  SELECT * FROM readings MATCH_RECOGNIZE (
    PARTITION BY boiler
    MEASURES hot.celsius AS celsius
    PATTERN ((^ | cool) warm* hot)
    DEFINE cool AS celsius < 80, warm AS celsius BETWEEN 80 AND 90, hot AS celsius > 90);
