package io.millrace.server.core;

import io.javalin.http.ServiceUnavailableResponse;
import io.millrace.runtime.engine.LocalEngine;
import java.time.Duration;
import java.util.function.Supplier;

/** What the parts of one server share. */
public record Core(
    LocalEngine engine,
    HeldClock clock,
    Turnstile turnstile,
    Store store,
    Log log,
    Duration patience) {
  /** Reads the engine at one moment, or else throws what becomes a 503 that says why it cannot. */
  public <T> T look(Supplier<T> readings) throws InterruptedException {
    return engine
        .backstage()
        .readWithin(patience, readings)
        .orElseThrow(() ->
            new ServiceUnavailableResponse(
                "a slow output or a long job holds the engine"
                    + log.lastWarning().map(last -> "; the last warning was: " + last).orElse("")));
  }

  public void close() {
    turnstile.pass(() -> {
      store.close();
      engine.close();
    });
  }
}
