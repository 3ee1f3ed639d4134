package io.millrace.testing;

import io.millrace.api.Engine;
import io.millrace.runtime.value.ValueException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;

/** A wall clock that only a script moves. */
final class VirtualClock implements InstantSource {
  /** So late that MAX AHEAD lets in the rows of a script that does not care about the clock. */
  private static final Instant UNSET = Instant.parse("2100-01-01T00:00:00Z");

  private Instant now;

  /** Starts at the time of the first step, if that is a CLOCK. */
  VirtualClock(List<Step> steps) {
    Step first = steps.isEmpty() ? null : steps.get(0);
    now =
        first != null && first.kind() == Step.Kind.CLOCK
            ? first.line().read(() -> Values.parseTime(first.value()))
            : UNSET;
  }

  @Override
  public Instant instant() {
    return now;
  }

  /**
   * As after a heartbeat, earlier instants are then final, and a row can still come at this one.
   */
  void moveTo(Instant time, Engine engine) {
    if (time.isBefore(now)) {
      throw new ValueException(
          "the clock is at "
              + Values.format(now)
              + " and cannot go back; to start it earlier, make CLOCK the first step");
    } else if (time.isAfter(now)) {
      now = time.minusNanos(1);
      engine.tick();
      now = time;
    }
  }
}
