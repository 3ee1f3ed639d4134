package io.millrace.embedded;

import static io.millrace.embedded.Rig.STREAM;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.Account;
import io.millrace.api.Interval;
import io.millrace.api.Rejection;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimeSnapshotTest {
  private static final String[] PROGRAM = {
    STREAM + "LATENESS 3 SECONDS PER k IDLE AFTER 1 HOUR MAX JUMP 1 MINUTE ON LATE DROP",
    "SELECT v FROM SHIFT(s, 1 HOUR) [RANGE 10 SECONDS]"
  };
  private static final List<String> ROWS =
      List.of(
          "a:1@1",
          "b:2@2",
          "a:3@9",
          "a:4@7",
          "b:5@500",
          "a:6@20",
          "b:7@8",
          "b:8@2",
          "b:9@900",
          "b:10@901",
          "a:11@30");

  private record Outcome(
      List<Interval<IntervalTest.Value>> intervals, List<Rejection> rejections, Account account) {}

  @Test
  void aRunThatIsSavedAndRestoredAtAnyRowEndsTheSame() throws IOException {
    Outcome whole = run(0);
    assertThat(whole.intervals()).hasSize(9);
    assertThat(whole.rejections()).hasSize(2);
    for (int cut = 1; cut <= ROWS.size(); cut++) {
      assertThat(run(cut)).isEqualTo(whole);
    }
  }

  private static Outcome run(int cut) throws IOException {
    try (Rig before = new Rig(PROGRAM)) {
      List<Interval<IntervalTest.Value>> intervals =
          IntervalTest.intervals(before.deployment.query("q1"));
      ROWS.subList(0, cut).forEach(before::send);
      try (Rig after = new Rig(before.checkpoint(), PROGRAM)) {
        after.deployment.query("q1").subscribeToIntervals(IntervalTest.Value.class, intervals::add);
        ROWS.subList(cut, ROWS.size()).forEach(after::send);
        after.end();
        before.rejections.addAll(after.rejections);
        return new Outcome(intervals, before.rejections, after.deployment.account());
      }
    }
  }
}
