package io.millrace.embedded;

import static io.millrace.embedded.Rig.STREAM;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.Interval;
import io.millrace.api.Query;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class IntervalTest {
  public record Value(int v) {}

  static List<Interval<Value>> intervals(Query query) {
    List<Interval<Value>> intervals = new ArrayList<>();
    query.subscribeToIntervals(Value.class, intervals::add);
    return intervals;
  }

  private static Instant at(long second) {
    return Instant.ofEpochSecond(second);
  }

  @Test
  void eachRowOfARelationComesOnceWithItsLifetime() {
    try (Rig rig = new Rig(STREAM, "SELECT v FROM s [RANGE 10 SECONDS]")) {
      List<Interval<Value>> intervals = intervals(rig.deployment.query("q1"));
      rig.send("7@1 7@2 8@20");
      rig.end();
      assertThat(intervals)
          .containsExactly(
              new Interval<>(at(1), at(11), new Value(7)),
              new Interval<>(at(2), at(12), new Value(7)),
              new Interval<>(at(20), null, new Value(8)));
    }
  }

  @Test
  void aRowOfAStreamLastsOneTick() {
    try (Rig rig = new Rig(STREAM, "SELECT v FROM s")) {
      List<Interval<Value>> intervals = intervals(rig.deployment.query("q1"));
      rig.send("7@1");
      assertThat(intervals)
          .containsExactly(new Interval<>(at(1), at(1).plusNanos(1), new Value(7)));
    }
  }
}
