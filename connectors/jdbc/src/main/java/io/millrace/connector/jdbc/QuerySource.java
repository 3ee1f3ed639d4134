package io.millrace.connector.jdbc;

import io.millrace.api.DeploymentException;
import io.millrace.runtime.value.ValueException;
import io.millrace.spi.Collector;
import io.millrace.spi.Field;
import io.millrace.spi.Source;
import io.millrace.spi.SourceRequest;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** The rows of a table or of a query, as one statement sees them. Only reading connects. */
final class QuerySource implements Source {
  private static final int FETCH_SIZE = 10_000;
  private static final int ABSENT = 0;

  private final Database database;
  private final SourceRequest request;
  private final String sql;

  QuerySource(Database database, SourceRequest request) {
    this.database = database;
    this.request = request;
    String query = database.options.find("query");
    if ((query == null) == (database.options.find("table") == null)) {
      throw new DeploymentException(
          database + " needs either WITH (table = '...') or WITH (query = '...')");
    }
    sql = query != null ? query : "SELECT * FROM " + database.table();
  }

  @Override
  public String name() {
    return request.stream();
  }

  @Override
  public void read(Collector collector) throws IOException {
    try (Connection connection = database.connect()) {
      connection.setReadOnly(true);
      try (PreparedStatement statement = database.prepare(connection, sql)) {
        statement.setFetchSize(FETCH_SIZE);
        try (ResultSet rows = statement.executeQuery()) {
          List<String> labels = Database.labels(rows.getMetaData());
          int[] columns = request.fields().stream().mapToInt(f -> columnOf(f, labels)).toArray();
          for (long position = 1; rows.next(); position++) {
            read(rows, columns, position, collector);
          }
        }
      }
      connection.rollback();
    } catch (SQLException e) {
      throw new IOException(
          "cannot read %s from %s: %s".formatted(name(), database, database.describe(e)));
    }
  }

  private int columnOf(Field field, List<String> labels) {
    String name = Objects.requireNonNullElse(field.path(), field.column().name());
    return field.optional() && labels.stream().noneMatch(name::equalsIgnoreCase)
        ? ABSENT
        : 1 + database.indexOf(name, labels);
  }

  private void read(ResultSet rows, int[] columns, long position, Collector collector)
      throws SQLException {
    for (int i = 0; i < columns.length; i++) {
      Field field = request.fields().get(i);
      try {
        Object value = columns[i] == ABSENT ? null : Values.read(rows, columns[i], field);
        if (value != null) {
          collector.setValue(i, value);
        }
      } catch (SQLException | ValueException e) {
        String detail =
            "column " + field.column().name() + ": " + database.options.hide(e.getMessage());
        collector.reject(position, detail, text(rows, columns));
        return;
      }
    }
    collector.accept(position);
  }

  private static String text(ResultSet rows, int[] columns) throws SQLException {
    StringJoiner text = new StringJoiner(", ");
    for (int column : columns) {
      if (column != ABSENT) {
        text.add(rows.getString(column));
      }
    }
    return text.toString();
  }

  @Override
  public void close() {}
}
