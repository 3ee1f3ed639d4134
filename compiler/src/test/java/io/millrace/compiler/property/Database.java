package io.millrace.compiler.property;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A database in memory. */
final class Database implements AutoCloseable {
  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();

  Database(String url) throws SQLException {
    connection = DriverManager.getConnection(url);
  }

  /** Runs a statement, and returns its rows if it has any. */
  List<List<@Nullable Object>> run(String sql, @Nullable Object... parameters) throws SQLException {
    if (!statements.containsKey(sql)) {
      statements.put(sql, connection.prepareStatement(sql));
    }
    PreparedStatement statement = statements.get(sql);
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    if (statement.execute()) {
      try (ResultSet results = statement.getResultSet()) {
        while (results.next()) {
          List<@Nullable Object> row = new ArrayList<>();
          for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
            row.add(Change.canonical(results.getObject(i)));
          }
          rows.add(row);
        }
      }
    }
    return rows;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
