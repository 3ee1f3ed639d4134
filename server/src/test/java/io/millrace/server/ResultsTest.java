package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ResultsTest {
  @AutoClose private final Served served = new Served();

  @BeforeEach
  void deploy() {
    served
        .put(
            "a",
            """
            CREATE STREAM s (k VARCHAR);
            CREATE QUERY keys AS SELECT k FROM s;
            CREATE QUERY wide AS SELECT REPEAT(k, 100000) AS k FROM s;
            CREATE QUERY top AS SELECT k FROM s ORDER BY k DESC LIMIT 2;\
            """)
        .is(201);
  }

  @Test
  void aChangelogStartsWithItsPresentRows() throws IOException {
    served.post("/streams/s", "k\na\nb").is(200);
    try (Served.Events top = served.results("TOP")) {
      served.post("/streams/s", "k\nc").is(200);
      assertThat(top.next()).isEqualTo("{\"_op\":\"+\",\"k\":\"b\"}");
      assertThat(top.next()).isEqualTo("{\"_op\":\"+\",\"k\":\"a\"}");
      assertThat(top.next()).isEqualTo("{\"_op\":\"-\",\"k\":\"a\"}");
      assertThat(top.next()).isEqualTo("{\"_op\":\"+\",\"k\":\"c\"}");
    }
    assertThat(served.snapshot("top")).containsExactly("{\"k\":\"c\"}", "{\"k\":\"b\"}");
    assertThat(served.get("/queries/keys/snapshot").is(409).error()).contains("gives a stream");
    served.get("/queries/none/results").is(404);
  }

  @Test
  void aRowIsOneEventWhateverItHolds() throws IOException {
    String row = "{\"k\":\"<script>é\\r\\n\\nevent: end\\ndata: x\"}";
    try (Served.Events keys = served.results("keys")) {
      served.post("/streams/s", row).is(200);
      assertThat(keys.next()).isEqualTo(row);
    }
  }

  @Test
  void aSlowReaderIsCutOffWithAReasonAndHoldsUpNobody() throws IOException {
    try (Served.Events slow = served.results("wide");
        Served.Events keys = served.results("keys")) {
      for (int sent = 0; sent < 100; sent++) {
        served.post("/streams/s", "k\n" + "x\n".repeat(10)).is(200);
      }
      for (int row = 0; row < 1000; row++) {
        assertThat(keys.next()).isEqualTo("{\"k\":\"x\"}");
      }
      String event = slow.next();
      while (event.startsWith("{\"k\":")) {
        event = slow.next();
      }
      assertThat(event).startsWith("error{\"reason\":\"results came faster than they were read");
      assertThat(slow.lines().readLine()).isNull();
    }
  }

  @Test
  void aReaderIsToldWhyTheResultsEnd() throws IOException {
    served.put("b", "CREATE QUERY more AS SELECT k FROM s").is(201);
    try (Served.Events more = served.results("more");
        Served.Events keys = served.results("keys")) {
      served.post("/streams/s", "k\na").is(200);
      served.delete("b").is(204);
      assertThat(more.next() + more.next()).startsWith("{\"k\":\"a\"}end{").contains("query more");
      served.close();
      assertThat(keys.next() + keys.next())
          .isEqualTo("{\"k\":\"a\"}end{\"reason\":\"the server is stopping\"}");
    }
  }
}
