package io.millrace.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.util.Throwables.getStackTrace;

import io.millrace.Millrace;
import io.millrace.api.Deployment;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Row;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What must hold on every database. */
@Timeout(60)
abstract class DatabaseCases {
  static final String USER = "mill";
  static final String PASSWORD = "s3cret";

  private static final String STREAM =
      "CREATE STREAM s (ts TIMESTAMP, k VARCHAR, n INT) TIME BY ts;";

  final List<String> news = new CopyOnWriteArrayList<>();
  volatile Instant now = Instant.parse("2024-03-01T00:00:00Z");
  final Engine engine =
      Millrace.newEngine(
          new EngineOptions()
              .clock(() -> now)
              .onRejection(row -> news.add(row.toString()))
              .onWarning(news::add));

  private Connection own;

  abstract String url();

  /** The statement that ends every session but the caller's. */
  abstract String dropOthers();

  @BeforeEach
  void connect() throws SQLException {
    own = DriverManager.getConnection(url(), USER, PASSWORD);
    execute("DROP TABLE IF EXISTS t");
  }

  @AfterEach
  void disconnect() throws SQLException {
    engine.close();
    own.close();
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = own.createStatement()) {
      statement.execute(sql);
    }
  }

  List<String> contents() throws SQLException {
    try (Statement statement = own.createStatement();
        ResultSet rows = statement.executeQuery("SELECT * FROM t")) {
      List<String> all = new ArrayList<>();
      while (rows.next()) {
        all.add(
            "{k=%s, n=%s}".formatted(rows.getString(1), rows.getString(2)).replace("null", "NULL"));
      }
      return all;
    }
  }

  String endpoint(String options) {
    return " JDBC '%s' WITH (user = '%s', password = '%s', %s);"
        .formatted(url(), USER, PASSWORD, options);
  }

  Deployment deploy(String text) {
    return engine.deploy(engine.compile(text));
  }

  void send(int second, String k, Integer n) {
    engine.input("s", Object[].class).send(new Object[] {Instant.ofEpochSecond(second), k, n});
  }

  List<String> read(String columns, String options) {
    try (Deployment deployment =
        deploy("CREATE TABLE r (" + columns + ") FROM" + endpoint(options) + "SELECT * FROM r")) {
      List<String> rows = new ArrayList<>();
      deployment.queries().get(0).subscribeToChanges(Row.class, c -> rows.add(c.row().toString()));
      deployment.run(Ending.AT_LAST_ROW);
      return rows;
    }
  }

  @Test
  void aTableFollowsAChangelog() throws SQLException {
    execute("CREATE TABLE t (k VARCHAR(9), n BIGINT)");
    String query = "SELECT k, SUM(n) AS n FROM s [ROWS 5] GROUP BY k";
    Deployment deployment =
        deploy(STREAM + query + ";" + query + " INTO" + endpoint("table = t, key = k, batch = 2"));
    Random random = new Random(1);
    for (int i = 0; i < 200; i++) {
      int k = random.nextInt(8);
      send(i / 4, k == 0 ? null : "k" + k, k == 1 ? null : random.nextInt(10));

      assertThat(contents())
          .containsExactlyInAnyOrderElementsOf(
              deployment.query("q1").snapshot(Row.class).stream().map(Row::toString).toList());
    }
    assertThat(contents()).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource({"table = t, 2", "'table = t, key = k', 1", "'table = t, key = ''k, n''', 1"})
  void aStreamIsInsertedOrUpsertedAndTextStaysText(String options, int rows) throws SQLException {
    execute("CREATE TABLE t (k VARCHAR(99), n INT)");
    deploy(STREAM + "SELECT k, n FROM s INTO" + endpoint(options));
    String text = "'); DELETE FROM t; -- ? \\ \"";
    send(1, text, 1);
    send(2, text, 1);

    assertThat(contents()).hasSize(rows).containsOnly("{k=" + text + ", n=1}");
  }

  @Test
  void everyPlainTypeComesBackAsItWent() throws SQLException {
    execute(
        """
        CREATE TABLE t (b BOOLEAN, l BIGINT, d DECIMAL(9,2), f REAL, x DOUBLE PRECISION, y BYTEA,
          dt DATE, t1 TIMESTAMP, t2 TIMESTAMP WITH TIME ZONE, "Odd"" name" VARCHAR(9), i VARCHAR(9))\
        """);
    String columns =
        """
        b BOOLEAN, l BIGINT, d DECIMAL(9,2), f FLOAT, x DOUBLE, y VARBINARY, dt DATE, t1 TIMESTAMP,
        t2 TIMESTAMP, "odd"" name" VARCHAR, i INTERVAL\
        """;
    Deployment writer =
        deploy(
            "CREATE STREAM v ("
                + columns
                + "); SELECT * FROM v; SELECT * FROM v INTO"
                + endpoint("table = t"));
    List<String> written = new ArrayList<>();
    writer.query("q1").subscribe(Row.class, row -> written.add(row.toString()));
    engine.input("v").send(Map.of());
    engine
        .input("v", Object[].class)
        .send(
            new Object[] {
              true,
              Long.MAX_VALUE,
              12.5,
              0.1f,
              0.1,
              new byte[] {0, -1},
              LocalDate.of(2024, 2, 29),
              Instant.parse("2024-03-31T02:30:00.123456Z"),
              Instant.parse("2024-10-27T00:30:00Z"),
              "é",
              Duration.ofMinutes(5)
            });

    assertThat(read(columns, "table = t")).hasSize(2).containsExactlyInAnyOrderElementsOf(written);
    assertThat(read("t1 TIMESTAMP ZONE 'Asia/Tokyo', t2 TIMESTAMP ZONE 'Asia/Tokyo'", "table = t"))
        .contains("{t1=2024-03-30T17:30:00.123456Z, t2=2024-10-27T00:30:00Z}");
  }

  @Test
  void aValueIsNeverBentToFit() throws SQLException {
    execute("CREATE TABLE t (k VARCHAR(9), n DECIMAL(5,1))");
    execute("INSERT INTO t VALUES ('a', 2), ('b', 2.3)");

    assertThat(read("name VARCHAR PATH 'k', n INT", "query = 'SELECT * FROM t ORDER BY k'"))
        .containsExactly("{name=a, n=2}");
    assertThat(news).singleElement().asString().startsWith("r:2:").contains("2.3 does not fit INT");
  }

  @Test
  void aTableIsRefreshedAllAtOnceAndOutlastsAFailedRefresh() throws Exception {
    execute("CREATE TABLE t (k VARCHAR(9), n INT)");
    execute("INSERT INTO t SELECT CONCAT('k', x), 1 FROM GENERATE_SERIES(1, 3000) AS s (x)");
    Deployment deployment =
        deploy(
            STREAM
                + "CREATE TABLE r (k VARCHAR PRIMARY KEY, n INT) REFRESH EVERY 1 MINUTE FROM"
                + endpoint("table = t")
                + "SELECT r.n FROM s LEFT JOIN r ON s.k = r.k");
    List<Object> found = new ArrayList<>();
    deployment.query("q1").subscribe(Row.class, row -> found.add(row.get(0)));
    deployment.run(Ending.AT_LAST_ROW);
    send(1, "k3000", 0);

    execute("ALTER TABLE t RENAME COLUMN n TO away");
    now = now.plusSeconds(60);
    while (news.isEmpty()) {
      send(1, "k3000", 0);
      Thread.sleep(1);
    }
    assertThat(news.get(0)).contains("r keeps its old rows").contains("no column 'n'");
    execute("UPDATE t SET away = 2");
    execute("ALTER TABLE t RENAME COLUMN away TO n");
    send(1, "k3000", 0);
    assertThat(found).containsOnly(1);

    now = now.plusSeconds(60);
    while (!Integer.valueOf(2).equals(found.getLast())) {
      send(1, "k3000", 0);
      Thread.sleep(1);
    }
    assertThat(found).containsOnly(1, 2);
  }

  @Test
  void aLostConnectionLosesNoRow() throws SQLException {
    execute("CREATE TABLE t (k VARCHAR(9), n INT)");
    deploy(STREAM + "SELECT k, n FROM s INTO" + endpoint("table = t, retry_delay = '1 ms'"));
    send(1, "a", 1);
    execute(dropOthers());
    send(2, "b", 2);

    assertThat(contents()).containsExactly("{k=a, n=1}", "{k=b, n=2}");
    assertThat(news).singleElement().asString().endsWith("trying again");
  }

  @Test
  void aRowThatIsRefusedUndoesItsBatchAndStopsTheQuery() throws SQLException {
    execute("CREATE TABLE t (k VARCHAR(9), n INT NOT NULL)");
    deploy(STREAM + "SELECT k, n FROM s [TUMBLE 10 SECONDS] INTO" + endpoint("table = t"));
    send(1, "a", 1);
    send(2, "b", null);

    assertThatThrownBy(() -> send(10, "c", 3))
        .hasMessageStartingWith("cannot deliver 2 rows to jdbc")
        .hasMessageFindingMatch("(?i)null.*column \"n\"");
    send(20, "d", 4);
    assertThat(contents()).isEmpty();
    assertThat(news).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          COUNT(*) AS n | table = t                 | needs WITH (key =
          k             | table = t, key = n        | the option key names 'n'
          ts            | table = t                 | gives no column 'ts'
          k             | table = 't; DROP TABLE t' | a name such as
          k             | table = absent            | cannot open jdbc
          """)
  void aWrongOutputIsRefused(String column, String options, String cause) throws SQLException {
    execute("CREATE TABLE t (k VARCHAR(9), n INT)");

    assertThatThrownBy(
            () -> deploy(STREAM + "SELECT " + column + " FROM s INTO" + endpoint(options)))
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          '%s' WITH (table = t, user = 'hidden', password = 'hidden too') | cannot open
          'jdbc:none://u:hidden@localhost/db?password=hidden' WITH (table = t) | takes jdbc 'jdbc:none://localhost/db'
          'jdbc:none:thin:u/hidden@localhost;password=hidden' WITH (table = t) | takes jdbc 'jdbc:localhost'
          """)
  void aSecretIsNeverShown(String endpoint, String cause) {
    assertThatThrownBy(
            () -> deploy(STREAM + "SELECT k FROM s INTO JDBC " + endpoint.formatted(url())))
        .hasMessageContaining(cause)
        .satisfies(e -> assertThat(getStackTrace(e)).doesNotContain("hidden"));
  }
}
