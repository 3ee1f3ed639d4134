package io.millrace.connector.jdbc;

import io.millrace.api.DeploymentException;
import io.millrace.runtime.text.Printable;
import io.millrace.spi.EndpointOptions;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.regex.Pattern;

/** The database of an endpoint. */
final class Database {
  private static final String NAME =
      "(?:[\\p{L}_][\\p{L}\\d_$]*+|\"[\\p{L}\\d_$ .-]++\"|`[\\p{L}\\d_$ .-]++`)";
  private static final Pattern TABLE = Pattern.compile(NAME + "(?:\\." + NAME + "){0,2}");

  final EndpointOptions options;

  private final String url;
  private final Driver driver;
  private final int timeoutSeconds;

  Database(EndpointOptions options) {
    this.options = options;
    url = options.endpoint().address();
    timeoutSeconds =
        (int) options.duration("timeout", Duration.ofSeconds(30)).plusMillis(999).toSeconds();
    driver = findDriver();
  }

  /** DriverManager would not see a driver that only the thread's context class loader has. */
  private Driver findDriver() {
    try {
      for (Driver candidate : ServiceLoader.load(Driver.class)) {
        if (candidate.acceptsURL(url)) {
          return candidate;
        }
      }
    } catch (SQLException e) {
      throw new DeploymentException("cannot open " + this + ": " + describe(e));
    }
    throw new DeploymentException(
        "no driver takes " + this + "; check the URL, and add its driver's jar to the class path");
  }

  /** The option {@code table}, which is safe to put in a statement. */
  String table() {
    String table = options.text("table");
    if (!TABLE.matcher(table).matches()) {
      throw options.wrong("table", "a name such as 'rates', 'shop.rates' or '\"Day Rates\"'");
    }
    return table;
  }

  /** A new connection, on which nothing is committed unless asked. */
  Connection connect() throws SQLException {
    Properties login = new Properties();
    for (String name : List.of("user", "password")) {
      if (options.find(name) != null) {
        login.setProperty(name, options.text(name));
      }
    }
    Connection connection = driver.connect(url, login);
    try {
      // Longer than a statement's time-out, which needs a server that still answers.
      connection.setNetworkTimeout(Runnable::run, 2_000 * timeoutSeconds);
    } catch (SQLFeatureNotSupportedException e) {
      // An embedded database has no network.
    }
    connection.setAutoCommit(false);
    return connection;
  }

  PreparedStatement prepare(Connection connection, String sql) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    statement.setQueryTimeout(timeoutSeconds);
    return statement;
  }

  static List<String> labels(ResultSetMetaData columns) throws SQLException {
    List<String> labels = new ArrayList<>();
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      labels.add(columns.getColumnLabel(column));
    }
    return labels;
  }

  /** The place of a name among the labels, from 0: as it is spelt, or else in any case. */
  int indexOf(String name, List<String> labels) {
    for (int i = 0; i < labels.size(); i++) {
      if (labels.get(i).equalsIgnoreCase(name)) {
        return labels.contains(name) ? labels.indexOf(name) : i;
      }
    }
    throw new DeploymentException(
        "%s gives no column %s; its columns are %s"
            .formatted(this, Printable.quote(name), Printable.list(labels)));
  }

  /** A batch's own message repeats its statement with the values; the next one has the cause. */
  String describe(SQLException fault) {
    SQLException cause = fault.getNextException() == null ? fault : fault.getNextException();
    return options.hide(cause.getMessage());
  }

  @Override
  public String toString() {
    return options.endpoint().toString();
  }
}
