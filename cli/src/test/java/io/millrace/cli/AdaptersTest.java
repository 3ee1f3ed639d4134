package io.millrace.cli;

import static io.millrace.cli.Outcome.cql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The adapters, and their pages, from the command line. */
@Timeout(60)
class AdaptersTest {
  @TempDir Path directory;

  private static String block(String page, String language) throws IOException {
    return Files.readString(Path.of("../docs", page))
        .split("```" + language + "\n", -1)[1]
        .split("```", -1)[0];
  }

  private static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  @Test
  void theAdapterInTheManualWorks() throws Exception {
    Path source =
        Files.writeString(
            directory.resolve("PortConnector.java"), block("writing-an-adapter.md", "java"));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
    Path services = Files.createDirectories(directory.resolve("META-INF/services"));
    Files.writeString(services.resolve("io.millrace.spi.Connector"), "PortConnector");

    try (ServerSocket in = listen();
        ServerSocket out = listen()) {
      FutureTask<String> peer =
          new FutureTask<>(() -> {
            try (Socket socket = in.accept()) {
              socket.getOutputStream().write("{\"n\":21}\nnoise\n".getBytes(UTF_8));
            }
            try (Socket socket = out.accept()) {
              return new String(socket.getInputStream().readAllBytes(), UTF_8);
            }
          });
      new Thread(peer).start();
      String text =
          block("writing-an-adapter.md", "sql")
              .replace("'9001'", "'" + in.getLocalPort() + "'")
              .replace("'9002'", "'" + out.getLocalPort() + "'");

      Outcome outcome = cql("run", "--classpath", directory, "-e", text);

      assertThat(outcome.status()).as(outcome.err()).isEqualTo(ExitStatus.REJECTED);
      assertThat(peer.get()).hasLineCount(1).endsWith("\"twice\":42}\n");
    }
  }

  @Test
  void rowsThatASinkRefusedAreSentByTheNextRun() throws IOException {
    List<String> taken = new CopyOnWriteArrayList<>();
    AtomicInteger calls = new AtomicInteger();
    HttpServer service =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    service.createContext(
        "/",
        exchange -> {
          boolean refuses = calls.incrementAndGet() == 4;
          if (!refuses) {
            new String(exchange.getRequestBody().readAllBytes(), UTF_8).lines().forEach(taken::add);
          }
          exchange.sendResponseHeaders(refuses ? 400 : 204, -1);
          exchange.close();
        });
    List<String> numbers = IntStream.range(0, 5000).mapToObj(String::valueOf).toList();
    Files.writeString(directory.resolve("n.csv"), "n\n" + String.join("\n", numbers));
    Path script =
        Files.writeString(
            directory.resolve("a.cql"),
            """
            CREATE STREAM s (n INT) FROM FILE 'n.csv';
            SELECT n FROM s INTO HTTP 'http://127.0.0.1:%d' WITH (content_type = 'text/plain', body = '{{n}}', batch = 700)\
            """
                .formatted(service.getAddress().getPort()));
    Object[] run = {
      "run", script, "--state", directory.resolve("state"), "--checkpoint-every", "1ms"
    };
    service.start();
    try {
      assertThat(cql(run).status()).isEqualTo(ExitStatus.FAILED);
      assertThat(cql(run).status()).isZero();
    } finally {
      service.stop(0);
    }

    assertThat(taken.stream().distinct().toList()).isEqualTo(numbers);
  }

  @Test
  void theManualsQueryCompiles() throws IOException {
    Path script = Files.writeString(directory.resolve("a.cql"), block("adapters.md", "sql"));

    assertThat(cql("check", script).status()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          HTTP 'http://127.0.0.1:%d/s3cret?s3cret' WITH (retries = 0, "header.K" = 's3cret')
          MAIL 'smtp://127.0.0.1:%d' WITH (retries = 0, from = 'a@localhost', to = 'b@localhost', user = 's3cret', password = 's3cret')
          KAFKA '127.0.0.1:%d/t' WITH (timeout = '100 ms', "ssl.key.password" = 's3cret')
          JDBC 'jdbc:postgresql://127.0.0.1:%d/db?password=s3cret' WITH (table = t, user = 's3cret')
          """)
  void aServerThatIsDownFailsTheRunAndShowsNoSecret(String endpoint) throws IOException {
    int port;
    try (ServerSocket closed = listen()) {
      port = closed.getLocalPort();
    }
    Files.writeString(directory.resolve("n.csv"), "n\n1\n");
    Path script =
        Files.writeString(
            directory.resolve("a.cql"),
            "CREATE STREAM s (n INT) FROM FILE 'n.csv'; SELECT n FROM s INTO "
                + endpoint.formatted(port));

    Outcome outcome = cql("run", script);

    assertThat(outcome.status()).isEqualTo(ExitStatus.FAILED);
    assertThat(outcome.err())
        .startsWith("cql: cannot ")
        .contains("127.0.0.1:" + port)
        .hasLineCount(1)
        .doesNotContain("s3cret");
    for (String format : new String[] {"text", "json", "dot"}) {
      assertThat(cql("explain", script, "--format", format).out())
          .isNotEmpty()
          .doesNotContain("s3cret");
    }
  }
}
