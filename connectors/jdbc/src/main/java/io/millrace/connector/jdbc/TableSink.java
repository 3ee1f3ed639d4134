package io.millrace.connector.jdbc;

import io.millrace.api.Program.QueryInfo;
import io.millrace.api.Row;
import io.millrace.spi.Retries;
import io.millrace.spi.Retries.Setback;
import io.millrace.spi.Sink;
import io.millrace.spi.SinkRequest;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes a batch of rows in each transaction, and tries a failed one again on a new connection. */
final class TableSink implements Sink {
  /** The SQL states of a lost connection, a deadlock, a lack of room, a shutdown and a time-out. */
  private static final Pattern MAY_PASS = Pattern.compile("(08|40|53|57|HYT).*");

  private final Database database;
  private final Retries retries;
  private final int batchSize;
  private final List<QueryInfo> queries;
  private final List<Changes> changes;
  private final List<Table> tables = new ArrayList<>();
  private @Nullable Connection connection;
  private long lastTime;

  TableSink(Database database, SinkRequest request) throws IOException {
    this.database = database;
    retries = new Retries(database.options, request);
    batchSize = database.options.number("batch", 1_000, 1, 1_000_000);
    queries = request.queries();
    changes = queries.stream().map(query -> new Changes(database.options, query)).toList();
    try (Connection first = database.connect()) {
      for (int i = 0; i < queries.size(); i++) {
        tables.add(new Table(database, first, queries.get(i).columns(), changes.get(i).key));
      }
      first.rollback();
    } catch (SQLException e) {
      throw new IOException("cannot open " + database + ": " + database.describe(e));
    }
  }

  /** An instant of a changelog is never split, so readers see no row vanish that only changes. */
  @Override
  public void write(int query, Row row) throws IOException {
    boolean maySplit = row.timeNanos() != lastTime || !queries.get(query).isChangelog();
    if (maySplit && changes.get(query).rows().size() >= batchSize) {
      flush();
    }
    lastTime = row.timeNanos();
    changes.get(query).add(row);
  }

  @Override
  public void flush() throws IOException {
    int rows = changes.stream().mapToInt(each -> each.rows().size()).sum();
    if (rows > 0) {
      retries.deliver(rows, this::transact);
      changes.forEach(Changes::clear);
    }
  }

  private void transact() throws IOException {
    try {
      if (connection == null) {
        connection = database.connect();
      }
      for (int i = 0; i < tables.size(); i++) {
        tables.get(i).apply(connection, changes.get(i).rows());
      }
      connection.commit();
    } catch (SQLException e) {
      boolean isBroken = connection == null || isBroken(connection);
      close();
      boolean mayPass =
          isBroken
              || e instanceof SQLTransientException
              || e instanceof SQLRecoverableException
              || MAY_PASS.matcher(String.valueOf(e.getSQLState())).matches();
      throw mayPass ? new Setback(database.describe(e)) : new IOException(database.describe(e));
    }
  }

  /** Rolls back to find out, as some drivers would commit on closing. */
  private static boolean isBroken(Connection connection) {
    try {
      connection.rollback();
      return false;
    } catch (SQLException e) {
      return true;
    }
  }

  @Override
  public void commit() throws IOException {
    flush();
  }

  @Override
  public void close() {
    try {
      if (connection != null) {
        connection.close();
      }
    } catch (SQLException e) {
      // No transaction is open, so nothing is lost.
    }
    connection = null;
  }
}
