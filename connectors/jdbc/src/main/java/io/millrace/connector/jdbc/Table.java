package io.millrace.connector.jdbc;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.millrace.api.Column;
import io.millrace.api.Row;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The statements that write one query's rows to a table. They are plain SQL that every database
 * has. Their names are the database's own, quoted, and every value is a bound parameter.
 */
final class Table {
  private final Database database;
  private final String name;
  private final List<Column> columns;
  private final List<Integer> all;
  private final List<Integer> key;
  private final List<String> quoted = new ArrayList<>();
  private final List<Integer> types = new ArrayList<>();

  /** Takes the columns of the query, and the places of those that make its key. */
  Table(Database database, Connection connection, List<Column> columns, List<Integer> key)
      throws SQLException {
    this.database = database;
    this.columns = columns;
    this.key = key;
    name = database.table();
    all = IntStream.range(0, columns.size()).boxed().toList();
    String quote = connection.getMetaData().getIdentifierQuoteString().strip();
    try (PreparedStatement probe =
            database.prepare(connection, "SELECT * FROM " + name + " WHERE 1 = 0");
        ResultSet nothing = probe.executeQuery()) {
      List<String> labels = Database.labels(nothing.getMetaData());
      for (Column column : columns) {
        int index = database.indexOf(column.name(), labels);
        quoted.add(quote + labels.get(index).replace(quote, quote + quote) + quote);
        types.add(nothing.getMetaData().getColumnType(index + 1));
      }
    }
  }

  /** Takes rows whose keys differ. */
  void apply(Connection connection, Collection<Row> rows) throws SQLException {
    List<Row> inserts = new ArrayList<>(key.isEmpty() ? rows : List.of());
    if (!key.isEmpty()) {
      for (List<Row> alike :
          rows.stream()
              .collect(groupingBy(this::presentKey, LinkedHashMap::new, toList()))
              .values()) {
        delete(connection, alike.stream().filter(Row::isRetraction).toList());
        inserts.addAll(
            update(connection, alike.stream().filter(row -> !row.isRetraction()).toList()));
      }
    }
    String sql =
        "INSERT INTO %s (%s) VALUES (%s)"
            .formatted(
                name,
                String.join(", ", quoted),
                String.join(", ", Collections.nCopies(all.size(), "?")));
    execute(connection, sql, all, inserts);
  }

  /** NULL is a key like any other, but needs another condition. */
  private List<Integer> presentKey(Row row) {
    return key.stream().filter(column -> !row.isNull(column)).toList();
  }

  private String where(List<Integer> present) {
    return key.stream()
        .map(column -> quoted.get(column) + (present.contains(column) ? " = ?" : " IS NULL"))
        .collect(joining(" AND ", " WHERE ", ""));
  }

  private void delete(Connection connection, List<Row> rows) throws SQLException {
    if (!rows.isEmpty()) {
      List<Integer> present = presentKey(rows.get(0));
      execute(connection, "DELETE FROM " + name + where(present), present, rows);
    }
  }

  /** Gives the rows that the table lacks. */
  private List<Row> update(Connection connection, List<Row> rows) throws SQLException {
    if (rows.isEmpty()) {
      return rows;
    }
    List<Integer> present = presentKey(rows.get(0));
    List<Integer> set = all.stream().filter(c -> key.containsAll(all) || !key.contains(c)).toList();
    String sql =
        set.stream()
            .map(column -> quoted.get(column) + " = ?")
            .collect(joining(", ", "UPDATE " + name + " SET ", where(present)));
    int[] counts =
        execute(connection, sql, Stream.concat(set.stream(), present.stream()).toList(), rows);
    if (IntStream.of(counts).anyMatch(count -> count == Statement.SUCCESS_NO_INFO)) {
      throw new SQLException(
          "its driver does not count the rows of a batch; turn its bulk mode off");
    }
    return IntStream.range(0, counts.length)
        .filter(i -> counts[i] == 0)
        .mapToObj(rows::get)
        .toList();
  }

  private int[] execute(Connection connection, String sql, List<Integer> parameters, List<Row> rows)
      throws SQLException {
    if (rows.isEmpty()) {
      return new int[0];
    }
    try (PreparedStatement statement = database.prepare(connection, sql)) {
      for (Row row : rows) {
        int place = 1;
        for (int column : parameters) {
          Values.bind(
              statement, place++, columns.get(column).type(), row.get(column), types.get(column));
        }
        statement.addBatch();
      }
      return statement.executeBatch();
    }
  }
}
