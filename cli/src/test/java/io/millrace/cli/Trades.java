package io.millrace.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A small script with its data, for the tests of every command. */
final class Trades {
  static final String STREAM =
      "CREATE STREAM trades (ts TIMESTAMP, symbol VARCHAR, price DOUBLE) TIME BY ts";

  static final String ROWS =
      """
      ts,symbol,price
      2024-03-01 09:00:10,ACME,10
      2024-03-01 09:00:50,ACME,11
      2024-03-01 09:01:30,BOLT,7
      """;

  static final String MEANS =
      """
      {"_time":"2024-03-01T09:01:00Z","symbol":"ACME","mean":10.5}
      {"_time":"2024-03-01T09:02:00Z","symbol":"BOLT","mean":7}
      """;

  private Trades() {}

  /** Writes the script and its data, and gives the script. */
  static Path write(Path directory) throws IOException {
    Files.writeString(directory.resolve("trades.csv"), ROWS);
    return Files.writeString(
        directory.resolve("means.cql"),
        STREAM
            + """
             FROM FILE 'trades.csv';
            CREATE QUERY means AS RSTREAM(
              SELECT symbol, AVG(price) AS mean
              FROM trades [RANGE 1 MINUTE SLIDE 1 MINUTE] GROUP BY symbol);
            """);
  }
}
