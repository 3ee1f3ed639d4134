package io.millrace.benchmarks.survey;

import com.sun.net.httpserver.HttpServer;
import io.millrace.Millrace;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The formats and adapters. Each writes the rows, and then reads them again if it can. */
final class Endpoints implements AutoCloseable {
  private static final String DATABASE = "jdbc:h2:mem:survey";

  final Map<String, ToDoubleFunction<Sample>> cases = new LinkedHashMap<>();
  private final Connection database = DriverManager.getConnection(DATABASE);
  private final HttpServer service =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  Endpoints(Path folder, List<Sample> samples) throws IOException, SQLException {
    for (String format : List.of("csv", "tsv", "jsonl", "json", "csv.gz")) {
      addBothWays(format, "FILE '" + folder.resolve("rows-{n}." + format) + "'");
    }
    addOutput("split", "FILE '" + folder.resolve("split-{n}/{site}.csv") + "'");
    for (Sample sample : samples) {
      try (Statement create = database.createStatement()) {
        create.execute(sample.fit("CREATE TABLE rows{n} " + Reading.COLUMNS));
        create.execute(sample.fit("CREATE INDEX ON rows{n} (serial)"));
      }
    }
    addOutput("jdbc", "JDBC '" + DATABASE + "' WITH (table = 'rows{n}', key = 'serial')");
    addInput("jdbc", "JDBC '" + DATABASE + "' WITH (table = 'rows{n}')");
    service.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    service.start();
    addOutput(
        "http",
        "HTTP 'http://127.0.0.1:" + service.getAddress().getPort() + "' WITH (batch = 1000)");
  }

  private void addBothWays(String name, String endpoint) {
    addOutput(name, endpoint);
    addInput(name, endpoint);
  }

  /** From a file, since each row that Java sends is delivered before the next. */
  private void addOutput(String name, String endpoint) {
    cases.put(
        "into-" + name, sample -> run(sample, "FILE '" + sample.file() + "'", "INTO " + endpoint));
  }

  private void addInput(String name, String endpoint) {
    cases.put("from-" + name, sample -> run(sample, endpoint, ""));
  }

  private static double run(Sample sample, String from, String into) {
    try (Engine engine = Millrace.newEngine()) {
      var program =
          engine.compile(
              sample.fit(
                  "CREATE STREAM r %s TIME BY ts FROM %s; SELECT * FROM r %s"
                      .formatted(Reading.COLUMNS, from, into)));
      long start = System.nanoTime();
      long used = engine.deploy(program).run(Ending.AT_LAST_ROW).streams().getFirst().used();
      if (used != sample.rows().size()) {
        throw new IllegalStateException(from + " gave " + used + " rows");
      }
      return sample.eachRowSince(start);
    }
  }

  @Override
  public void close() throws SQLException {
    service.stop(0);
    database.close();
  }
}
