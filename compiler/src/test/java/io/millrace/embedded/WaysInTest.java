package io.millrace.embedded;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.millrace.Millrace;
import io.millrace.api.ColumnBatch;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.EventTime;
import io.millrace.api.Input;
import io.millrace.api.Query;
import io.millrace.api.RowWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Rows as arrays, value by value, and as column batches. */
class WaysInTest {
  private record Reading(long ts, String k, int v, Double x) {}

  private final List<String> rejected = new ArrayList<>();
  private final Engine engine =
      Millrace.newEngine(
          new EngineOptions()
              .onRejection(row -> rejected.add(row.position() + " " + row.detail())));
  private final Input<Reading> records =
      engine.registerStream("s", Reading.class, EventTime.timeBy("ts", SECONDS));
  private final Query query = engine.query("SELECT epoch_seconds(ts) AS t, k, v, x FROM s");
  private final List<String> rows = Collected.from(query);

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void everyWayGivesTheSameRow() {
    records.send(new Reading(1, "a", 2, null));
    engine.input("s", Object[].class).send(new Object[] {1, "a", 2, null});
    engine.writer("s").add(1).add("a").add(2).addObject(null).send();
    engine.writer("s").addEpochNanos(1_000_000_000).add("a").add(2.0).addObject(null).send();
    engine
        .input("s", ColumnBatch.class)
        .send(
            new ColumnBatch(
                1, Map.of("TS", new long[] {1}, "k", new String[] {"a"}, "v", new int[] {2, 3})));

    assertThat(rows).hasSize(5).containsOnly("{t=1, k=a, v=2, x=NULL}");
  }

  @Test
  void aWrongValueSpoilsOnlyItsOwnRowOfAWriter() {
    RowWriter writer = engine.writer("s");

    writer.add(1).add("a").add(1L << 40).add(1.5).send();
    writer.add(2).add("b").send();
    writer.add(Long.MAX_VALUE).add("c").add(3).add(1.5).send();
    writer.add(4).add("d").add(4).add(1.5).add("more").send();
    writer.add(5).add("e").add(5).add(1.5).send();

    assertThat(rows).containsExactly("{t=5, k=e, v=5, x=1.5}");
    assertThat(rejected)
        .containsExactly(
            "1 column v: 1099511627776 does not fit INT",
            "2 the row has 2 values for 4 columns",
            "3 the time is outside the years that TIMESTAMP holds, 1678 to 2261",
            "4 the row has 5 values for 4 columns");
  }

  @Test
  void aWrongValueSpoilsOnlyItsOwnRowOfABatch() {
    long[] times = LongStream.range(0, 600).toArray();
    Integer[] values = IntStream.range(0, 600).boxed().toArray(Integer[]::new);
    times[300] = Long.MIN_VALUE;
    values[511] = null;

    engine
        .input("s", ColumnBatch.class)
        .send(new ColumnBatch(600, Map.of("ts", times, "v", values)));

    assertThat(rows).hasSize(598).endsWith("{t=599, k=NULL, v=599, x=NULL}");
    assertThat(rejected)
        .containsExactly(
            "301 the time is outside the years that TIMESTAMP holds, 1678 to 2261",
            "512 column v has no value, and cannot be NULL");
  }

  @Test
  void aBatchThatAListenerSendsWaitsForTheOneInHand() {
    Input<ColumnBatch> batches = engine.input("s", ColumnBatch.class);
    query.subscribeToReusedRow(row -> {
      if (row.getInt(2) == 1) {
        batches.send(new ColumnBatch(1, Map.of("ts", new long[] {9}, "v", new int[] {3})));
      }
    });

    batches.send(new ColumnBatch(2, Map.of("ts", new long[] {1, 2}, "v", new int[] {1, 2})));

    assertThat(rows).extracting(row -> row.substring(0, 4)).containsExactly("{t=1", "{t=2", "{t=9");
  }

  @Test
  void aShortColumnIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new ColumnBatch(2, Map.of("v", new int[1])))
        .withMessage("column v is not an array of 2 values or more");
  }
}
