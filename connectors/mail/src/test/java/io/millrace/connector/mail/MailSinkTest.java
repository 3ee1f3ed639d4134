package io.millrace.connector.mail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import io.millrace.Millrace;
import io.millrace.api.DeploymentException;
import io.millrace.api.Endpoint;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.spi.EndpointOptions;
import io.millrace.spi.Reach;
import jakarta.mail.Header;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MailSinkTest {
  private static final String PARTIES = "from = 'monitor@localhost', to = 'ops@localhost'";

  private final Engine engine =
      Millrace.newEngine(new EngineOptions().onWarning(warning -> start(this.port)));
  private GreenMail server;
  private int port;

  @BeforeEach
  void start() {
    start(0);
  }

  private void start(int on) {
    ServerSetup setup = new ServerSetup(on, "127.0.0.1", "smtp");
    setup.setServerStartupTimeout(30_000);
    server = new GreenMail(setup);
    server.start();
    port = server.getSmtp().getPort();
  }

  @AfterEach
  void stop() {
    engine.close();
    server.stop();
  }

  private void deploy(String options) {
    deploy("SELECT text FROM s", "smtp", options);
  }

  private void deploy(String query, String protocol, String options) {
    engine.deploy(
        engine.compile(
            "CREATE STREAM s (ts TIMESTAMP, text VARCHAR) TIME BY ts;"
                + " CREATE QUERY alerts AS %s INTO MAIL '%s://127.0.0.1:%d' WITH (%s)"
                    .formatted(query, protocol, port, options)));
  }

  private void send(String text) {
    engine.input("s", Object[].class).send(new Object[] {Instant.EPOCH, text});
  }

  @Test
  void byDefaultAMailListsItsRow() throws Exception {
    deploy("from = 'Zoë <monitor@localhost>', to = 'a@localhost, b@localhost'");
    send("é\n_time: never");

    assertThat(server.getReceivedMessages()).hasSize(2);
    MimeMessage mail = server.getReceivedMessages()[0];
    assertThat(mail.getSubject()).isEqualTo("alerts");
    assertThat(((InternetAddress) mail.getFrom()[0]).getPersonal()).isEqualTo("Zoë");
    assertThat(mail.getContent().toString().lines())
        .containsExactly("_time: 1970-01-01T00:00:00Z", "text: é\\n_time: never");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x\r\nBcc: other@localhost\r\n\r\n.\r\nRSET",
        "<script>alert(1)</script>",
        "=?UTF-8?Q?a=0D=0Ab?= 😀😀😀😀😀😀😀😀😀😀😀😀",
        "größer {{text}}"
      })
  void textStaysText(String text) throws Exception {
    deploy(PARTIES + ", subject = 'Disk {{text}}', body = 'It said {{text}}!'");
    send(text);

    assertThat(server.getReceivedMessages()).hasSize(1);
    MimeMessage mail = server.getReceivedMessages()[0];
    assertThat(mail.getSubject()).isEqualTo("Disk " + text.replace("\r\n", "\\r\\n"));
    assertThat(Collections.list(mail.getAllHeaders()))
        .extracting(Header::getName)
        .doesNotContain("Bcc");
    assertThat(mail.getContentType()).isEqualTo("text/plain; charset=UTF-8");
    assertThat(mail.getContent()).isEqualTo("It said " + text + "!");
  }

  @Test
  void aLongSubjectIsCut() throws Exception {
    deploy(PARTIES + ", subject = '{{text}}'");
    send("x".repeat(2000));

    assertThat(server.getReceivedMessages()[0].getSubject()).isEqualTo("x".repeat(200) + "...");
  }

  @Test
  void aServerThatComesBackGetsTheMail() {
    deploy(PARTIES + ", retry_delay = '1 ms'");
    server.stop();
    send("a"); // The warning starts it again.

    assertThat(server.getReceivedMessages()).hasSize(1);
  }

  @Test
  void itLogsIn() {
    server.setUser("monitor@localhost", "monitor", "s3cret");
    deploy(PARTIES + ", user = 'monitor', password = 's3cret'");
    send("a");

    assertThat(server.getReceivedMessages()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          user = 'monitor', password = 's3cret' | it refused the user and the password
          starttls = true, retries = 0          | certif
          """)
  void aRefusalStopsTheQuery(String options, String cause) {
    server.setUser("monitor@localhost", "monitor", "other");
    deploy(PARTIES + ", " + options);

    assertThatThrownBy(() -> send("a"))
        .hasMessageContaining("cannot deliver a row to mail 'smtp://127.0.0.1:")
        .hasMessageContaining(cause)
        .hasMessageNotContaining("s3cret");
    assertThat(server.getReceivedMessages()).isEmpty();
  }

  @Test
  void aServerWithoutStartTlsGetsNoMailThatNeedsIt() throws Exception {
    try (ServerSocket plain = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = plain.getLocalPort();
      FutureTask<String> heard =
          new FutureTask<>(() -> {
            try (Socket call = plain.accept()) {
              call.getOutputStream().write("220 ready\r\n250 hello\r\n".getBytes(UTF_8));
              return new String(call.getInputStream().readAllBytes(), UTF_8);
            }
          });
      Thread.startVirtualThread(heard);
      deploy(PARTIES + ", starttls = true, retries = 0");

      assertThatThrownBy(() -> send("a")).hasMessageContaining("STARTTLS is required");
      assertThat(heard.get()).startsWith("EHLO").doesNotContain("MAIL FROM");
    }
  }

  @Test
  void aCertificateThatNobodyVouchesForIsRefused() {
    server.stop();
    server = new GreenMail(new ServerSetup(port, "127.0.0.1", "smtps"));
    server.start();
    deploy("SELECT text FROM s", "smtps", PARTIES + ", retries = 0");

    assertThatThrownBy(() -> send("a")).hasMessageContaining("certif");
  }

  @ParameterizedTest
  @CsvSource({
    "smtp://mail.invalid, smtp://mail.invalid:587, true",
    "smtp://127.0.0.1.invalid:25, smtp://127.0.0.1.invalid:25, true",
    "SMTP://localhost:25, smtp://localhost:25, false"
  })
  void onlyLoopbackGoesWithoutTls(String address, String reach, String needsTls) {
    Endpoint endpoint = new Endpoint("mail", address, Map.of());

    assertThat(Reach.of(endpoint)).containsExactly(new Reach(Reach.Kind.ADDRESS, reach));
    assertThat(Relay.of(endpoint).settings(new EndpointOptions(endpoint, List.of())))
        .containsEntry("mail.smtp.starttls.required", needsTls);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          text     | from = 'a@localhost'                           | needs WITH (to =
          text     | from = 'a@localhost', to = 'ops'               | fixed addresses
          text     | from = 'a@localhost', to = '{{text}}@localhost' | fixed addresses
          COUNT(*) | from = 'a@localhost', to = 'b@localhost'       | gives a changelog
          """)
  void aWrongRequestIsRefused(String column, String options, String cause) {
    assertThatThrownBy(() -> deploy("SELECT " + column + " FROM s", "smtp", options))
        .isInstanceOf(DeploymentException.class)
        .hasMessageContaining(cause);
  }
}
