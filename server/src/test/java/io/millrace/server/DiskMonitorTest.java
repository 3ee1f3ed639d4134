package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.icegreen.greenmail.junit5.GreenMailExtension;
import com.icegreen.greenmail.util.ServerSetupTest;
import io.millrace.server.core.Json;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Runs the example as it is shipped, but for its two addresses. */
@Timeout(60)
class DiskMonitorTest {
  @RegisterExtension
  final GreenMailExtension mail = new GreenMailExtension(ServerSetupTest.SMTP.dynamicPort());

  @AutoClose private final Hook metrics = new Hook();
  @AutoClose private Served served;

  @BeforeEach
  void serve(@TempDir Path folder) throws IOException {
    String text = Files.readString(Path.of("../cql-examples/disk-monitor-live.cql"));
    assertThat(text).contains("'http://localhost:9000/", "'smtp://localhost:1025'");
    Path file =
        Files.writeString(
            folder.resolve("monitor.cql"),
            text.replace("http://localhost:9000", metrics.address())
                .replace("localhost:1025", "127.0.0.1:" + mail.getSmtp().getPort()));
    served = new Served(settings -> settings.file(file));
  }

  private void read(String host, String disk, boolean mounted, double percent) {

    served
        .post(
            "/streams/readings",
            "{\"host\":%s,\"disk\":%s,\"mounted\":%s,\"usage\":{\"percent\":%s}}"
                .formatted(Json.write(host), Json.write(disk), mounted, percent))
        .is(200);
  }

  private List<String> report() throws Exception {
    List<String> points = new ArrayList<>();
    for (JsonNode point : Json.MAPPER.readTree(metrics.bodies.take())) {
      assertThat(point.size()).isEqualTo(5);
      points.add(
          String.join(
              " ",
              point.get("time").asString(),
              point.get("host").asString(),
              point.get("disk").asString(),
              point.get("value").toString()));
    }
    return points;
  }

  private List<String> subjects() throws Exception {
    List<String> subjects = new ArrayList<>();
    for (MimeMessage message : mail.getReceivedMessages()) {
      subjects.add(message.getSubject());
    }
    return subjects;
  }

  @Test
  void reportsMountedDisksEveryFiveMinutesAndMailsEachChange() throws Exception {
    served.pass(Duration.ofMinutes(1));
    read("web1", "sda1", true, 61.5);
    read("db1", "sda1", true, 78.5);
    read("db1", "sdb1", true, 40.5);
    read("web1", "sr0", false, 0);
    served.pass(Duration.ofMinutes(3));
    read("db1", "sda1", true, 80.1);
    assertThat(metrics.bodies).isEmpty();
    assertThat(subjects()).isEmpty();

    served.pass(Duration.ofMinutes(2));
    assertThat(report())
        .containsExactly(
            "2024-03-01T09:05:00Z db1 sda1 80.1",
            "2024-03-01T09:05:00Z db1 sdb1 40.5",
            "2024-03-01T09:05:00Z web1 sda1 61.5");

    read("db1", "sdb1", false, 0);
    read("db1", "sdb1", false, 0);
    read("web1", "sr0", true, 99.5);
    assertThat(subjects()).containsExactly("sdb1 on db1 is unmounted", "sr0 on web1 is mounted");
    assertThat((String) mail.getReceivedMessages()[0].getContent())
        .startsWith("Disk sdb1 on db1 was reported unmounted at 2024-03-01T09:06:00");

    served.pass(Duration.ofMinutes(5));
    assertThat(report())
        .containsExactly(
            "2024-03-01T09:10:00Z db1 sda1 80.1",
            "2024-03-01T09:10:00Z web1 sda1 61.5",
            "2024-03-01T09:10:00Z web1 sr0 99.5");
    served.pass(Duration.ofMinutes(5));
    assertThat(report()).containsExactly("2024-03-01T09:15:00Z web1 sr0 99.5");
    assertThat(served.log).isEmpty();
  }

  @Test
  void theOperatorIsToldWhenTheMetricsServiceRefusesAReport() {
    metrics.status = 400;
    served.pass(Duration.ofMinutes(1));
    read("db1", "sda1", true, 78.5);
    served.pass(Duration.ofMinutes(5));

    await().until(() -> served.log.toString().contains("it answered with status 400"));
    assertThat(served.get("/queries/metrics").json().get("state").asString()).isEqualTo("failed");
  }

  @Test
  void markupAndLineBreaksStayText() throws Exception {
    String disk = "<script>\"}\r\nBcc: other@example.com";
    served.pass(Duration.ofMinutes(1));
    read("db1", disk, false, 0);
    read("db1", disk, true, 1.5);
    served.pass(Duration.ofMinutes(5));

    assertThat(report()).containsExactly("2024-03-01T09:05:00Z db1 " + disk + " 1.5");
    assertThat(mail.getReceivedMessages()).hasSize(1);
    MimeMessage message = mail.getReceivedMessages()[0];
    assertThat(message.getHeader("Bcc")).isNull();
    assertThat(message.getSubject()).contains("<script>", "Bcc: other@example.com on db1");
    assertThat(message.getContentType()).startsWith("text/plain");
  }
}
