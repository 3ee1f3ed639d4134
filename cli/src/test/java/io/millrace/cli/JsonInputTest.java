package io.millrace.cli;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Engine;
import io.millrace.api.EventTime;
import io.millrace.api.Input;
import io.millrace.api.RejectedRowException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Lives here because it needs both the compiler and the file connector. */
class JsonInputTest {
  public record Trade(long ts, String symbol, double price) {}

  public record Seen(long millis, String symbol, double price) {}

  @Test
  void objectsAreReadAsInAFile() {
    List<Seen> seen = new ArrayList<>();
    try (Engine engine = Millrace.newEngine()) {
      engine.registerStream("trades", Trade.class, EventTime.timeBy("ts", MILLISECONDS));
      engine
          .query("SELECT epoch_millis(ts) AS millis, symbol, price FROM trades")
          .subscribe(Seen.class, seen::add);
      Input<String> input = engine.jsonInput("trades");

      input.send("{\"ts\":1,\"symbol\":\"A\",\"price\":1.5}");
      input.send("{\"ts\":2,\"symbol\":null,\"price\":\"2\"}");
      assertThatThrownBy(() -> input.send("{\"ts\":3,\"symbol\":\"A\",\"price\":true}"))
          .isInstanceOf(RejectedRowException.class)
          .hasMessageContaining("column price: 'true' is not a DOUBLE");
      assertThatThrownBy(() -> input.send("{\"ts\":3}"))
          .hasMessageContaining("column price has no value");
      assertThatThrownBy(() -> input.send("{\"ts\":3,\"symbol\":\"A\",\"price\":1}\n{}"))
          .hasMessageContaining("more on the line");
      input.send("{\n  \"PRICE\": 3,\n  \"ts\": \"1970-01-01T00:00:01Z\"\n}");
    }
    assertThat(seen)
        .containsExactly(new Seen(1, "A", 1.5), new Seen(2, null, 2), new Seen(1000, null, 3));
  }
}
