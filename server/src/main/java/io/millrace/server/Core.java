package io.millrace.server;

import io.javalin.http.ServiceUnavailableResponse;
import io.millrace.api.EngineOptions;
import io.millrace.runtime.engine.LocalEngine;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Supplier;

/** What the parts of one server share. */
record Core(
    LocalEngine engine,
    HeldClock clock,
    Turnstile turnstile,
    Store store,
    Log log,
    Duration patience) {
  /** The store takes the checkpoints, since it must know which there are. */
  private static final Duration NEVER = Duration.ofDays(36_500);

  static Core open(Settings settings) throws IOException {
    Log log = new Log(settings.log, settings.clock);
    HeldClock clock = new HeldClock(settings.clock);
    Turnstile turnstile = new Turnstile();
    EngineOptions options =
        new EngineOptions()
            .clock(clock)
            .statusClock(settings.clock)
            .onRejection(log::rejected)
            .onWarning(log::warn);
    if (settings.state == null) {
      return new Core(
          new LocalEngine(options), clock, turnstile, Store.NONE, log, settings.patience);
    }
    LocalEngine engine =
        new LocalEngine(options.stateFolder(settings.state).checkpointEvery(NEVER));
    try {
      Store store =
          new DiskStore(settings.state, settings.checkpointEvery, engine, clock, turnstile, log);
      return new Core(engine, clock, turnstile, store, log, settings.patience);
    } catch (IOException | RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  /** Reads the engine at one moment, or else throws what becomes a 503 that says why it cannot. */
  <T> T look(Supplier<T> readings) throws InterruptedException {
    return engine
        .readWithin(patience, readings)
        .orElseThrow(() ->
            new ServiceUnavailableResponse(
                "a slow output or a long job holds the engine"
                    + log.lastWarning().map(last -> "; the last warning was: " + last).orElse("")));
  }

  void close() {
    turnstile.pass(() -> {
      store.close();
      engine.close();
    });
  }
}
