package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNullElse;

import io.millrace.api.EngineOptions;
import io.millrace.api.ListenerException;
import io.millrace.api.RejectedRowException;
import io.millrace.api.Rejection;
import java.lang.System.Logger.Level;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes rejections and warnings to the user's handlers, or else to the log. */
final class Reporter {
  final RejectedRows rejectedRows;
  final RecentRejections recent;

  private final Gate gate;
  private final @Nullable Consumer<Rejection> rejections;
  private final @Nullable Consumer<String> warnings;

  Reporter(Gate gate, EngineOptions options) {
    this.gate = gate;
    rejectedRows = new RejectedRows(gate);
    recent = new RecentRejections(options.clock());
    rejections = options.rejectionHandler();
    warnings = options.warningHandler();
  }

  /** For a row whose sender can be told. */
  void refuse(Rejection rejection) {
    if (rejections == null && !rejection.isDropped()) {
      recent.add(rejection);
      rejectedRows.offer(rejection);
      gate.raise(new RejectedRowException(rejection));
    } else {
      reject(rejection);
    }
  }

  void reject(Rejection rejection) {
    reject(rejection, false);
  }

  /** One that comes of reading rejected_rows does not go there, as that could go on for ever. */
  void reject(Rejection rejection, boolean comesOfRejection) {
    recent.add(rejection);
    if (!comesOfRejection) {
      rejectedRows.offer(rejection);
    }
    if (rejections != null || !rejection.isDropped()) {
      tell(rejections, rejection, "the rejection handler");
    }
  }

  void warn(String message) {
    tell(warnings, message, "the warning handler");
  }

  /** No caller can be thrown at. A handler that throws in turn leaves it to the log. */
  void timerFailed(RuntimeException fault) {
    try {
      if (warnings != null) {
        gate.run(() -> warn(requireNonNullElse(fault.getMessage(), fault.toString())));
        return;
      }
    } catch (RuntimeException e) {
      fault.addSuppressed(e);
    }
    log().log(Level.ERROR, "a timer's work failed", fault);
  }

  private <T> void tell(@Nullable Consumer<T> handler, T news, String handlerName) {
    if (handler == null) {
      log().log(Level.WARNING, String.valueOf(news));
      return;
    }
    try {
      handler.accept(news);
    } catch (RuntimeException | AssertionError e) {
      gate.raise(new ListenerException(handlerName, e));
    }
  }

  private static System.Logger log() {
    return System.getLogger("io.millrace");
  }
}
