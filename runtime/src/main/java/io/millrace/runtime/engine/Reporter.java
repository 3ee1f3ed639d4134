package io.millrace.runtime.engine;

import io.millrace.api.EngineOptions;
import io.millrace.api.ListenerException;
import io.millrace.api.RejectedRowException;
import io.millrace.api.Rejection;
import java.lang.System.Logger.Level;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes rejections and warnings to the user's handlers, or else to the log. */
final class Reporter {
  private final Gate gate;
  private final @Nullable Consumer<Rejection> rejections;
  private final @Nullable Consumer<String> warnings;

  Reporter(Gate gate, EngineOptions options) {
    this.gate = gate;
    rejections = options.rejectionHandler();
    warnings = options.warningHandler();
  }

  /** For a row whose sender can be told. */
  void refuse(Rejection rejection) {
    if (rejections == null) {
      gate.raise(new RejectedRowException(rejection));
    } else {
      reject(rejection);
    }
  }

  void reject(Rejection rejection) {
    tell(rejections, rejection, "the rejection handler");
  }

  void warn(String message) {
    tell(warnings, message, "the warning handler");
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

  static System.Logger log() {
    return System.getLogger("io.millrace");
  }
}
