package io.millrace.server.core;

import io.millrace.api.Diagnostic;
import io.millrace.api.Rejection;
import io.millrace.runtime.text.Printable;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the operator is told, a line at a time. A flood of bad rows does not flood it. */
public final class Log {
  private static final int REJECTIONS_SHOWN = 10;
  private static final Duration PERIOD = Duration.ofMinutes(1);

  private final Consumer<String> lines;
  private final InstantSource clock;
  private Instant periodEnd = Instant.MIN;
  private long rejections;
  private volatile @Nullable String lastWarning;

  public Log(Consumer<String> lines, InstantSource clock) {
    this.lines = lines;
    this.clock = clock;
  }

  Optional<String> lastWarning() {
    return Optional.ofNullable(lastWarning);
  }

  public void warn(String message) {
    lastWarning = message;
    lines.accept("warning: " + Printable.escape(message));
  }

  public void remark(Diagnostic warning) {
    lines.accept(warning.toString());
  }

  public void error(String message) {
    lines.accept("error: " + Printable.escape(message));
  }

  /** Is called by one thread at a time. */
  public void rejected(Rejection rejection) {
    if (rejection.isDropped()) {
      return;
    }
    Instant now = clock.instant();
    if (now.isAfter(periodEnd)) {
      periodEnd = now.plus(PERIOD);
      rejections = 0;
    }
    if (++rejections <= REJECTIONS_SHOWN) {
      lines.accept("rejected: " + Printable.escape(rejection.toString()));
    } else if (rejections == REJECTIONS_SHOWN + 1) {
      warn("no more rejected rows are shown for a minute; the stream rejected_rows has them all");
    }
  }
}
