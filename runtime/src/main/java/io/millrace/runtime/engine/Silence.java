package io.millrace.runtime.engine;

import io.millrace.runtime.value.Ticks;
import java.util.function.BooleanSupplier;

/** IDLE AFTER: how long a whole stream has been silent on the wall clock. */
final class Silence {
  /** Whether the stream's source has rows that the engine has yet to take. */
  BooleanSupplier backlog = () -> false;

  private final long idleAfter;
  private final ProcessingClock clock;

  /** When the stream goes idle; once it is, up to when its idle time has been handed out. */
  private long idleFrom;

  private boolean isIdle;

  /** With 0 the stream is never idle, and the clock is never read. */
  Silence(long idleAfter, ProcessingClock clock) {
    this.idleAfter = idleAfter;
    this.clock = clock;
    heard();
  }

  /** Ends the silence, and returns the time on the wall clock. */
  long heard() {
    if (idleAfter == 0) {
      return 0;
    }
    long now = clock.read();
    idleFrom = Ticks.plus(now, idleAfter);
    isIdle = false;
    return now;
  }

  /** Whether a producer that has said nothing may be taken to have nothing to say. */
  boolean counts() {
    return idleAfter > 0 && !backlog.getAsBoolean();
  }

  /** The idle time that has passed since the last call. */
  long takeIdleTime(long now) {
    if (now < idleFrom) {
      return 0;
    }
    long passed = now - idleFrom;
    idleFrom = now;
    isIdle = true;
    return passed;
  }

  boolean isIdle() {
    return isIdle;
  }
}
