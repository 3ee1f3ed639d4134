package io.millrace.benchmarks.files;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** W2 in DuckDB, on two threads, with declared types and nothing to detect. */
public final class DuckDbJob {

  private DuckDbJob() {}

  /** Takes the input and the output. */
  public static void main(String[] paths) throws SQLException {
    String reader =
        TradeFile.isCsv(paths[0])
            ? "read_csv('%s', header = false".formatted(paths[0])
            : "read_json('%s', format = 'newline_delimited'".formatted(paths[0]);
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute("SET autoinstall_known_extensions = false");
      statement.execute("SET threads = 2");
      statement.execute("SET preserve_insertion_order = false");
      statement.execute(
          """
          COPY (
            SELECT symbol, count(*), sum(qty), avg(price), min(price), max(price)
            FROM %s, auto_detect = false, columns = {
              ts: 'TIMESTAMP', symbol: 'VARCHAR', price: 'DOUBLE', qty: 'INTEGER', account: 'BIGINT'})
            GROUP BY date_trunc('second', ts), symbol
          ) TO '%s' (FORMAT csv, HEADER false)\
          """
              .formatted(reader, paths[1]));
    }
  }
}
