package io.millrace.server;

import io.javalin.config.JavalinConfig;
import io.javalin.http.ContentType;
import io.javalin.http.HttpResponseException;
import io.millrace.api.DeploymentException;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.runtime.engine.LocalEngine;
import io.millrace.server.application.ApplicationRoutes;
import io.millrace.server.application.Applications;
import io.millrace.server.application.Definition;
import io.millrace.server.core.Bodies;
import io.millrace.server.core.Core;
import io.millrace.server.core.Faults;
import io.millrace.server.core.HeldClock;
import io.millrace.server.core.Log;
import io.millrace.server.core.Store;
import io.millrace.server.core.Turnstile;
import io.millrace.server.ingest.Ingest;
import io.millrace.server.ingest.StreamRoutes;
import io.millrace.server.journal.DiskStore;
import io.millrace.server.results.ResultRoutes;
import io.millrace.server.status.Metrics;
import io.millrace.server.status.StatusRoutes;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** An engine behind an HTTP API. */
public final class Server implements AutoCloseable {
  /** The store takes the checkpoints, since it must know which there are. */
  private static final Duration NEVER = Duration.ofDays(36_500);

  private final Settings settings;
  private final Door door;
  private final Core core;
  private final Applications applications;
  private final Ingest ingest;
  private final Metrics metrics;

  private Server(Settings settings, Door door) throws IOException {
    this.settings = settings;
    this.door = door;
    core = openCore(settings);
    applications = new Applications(core, text -> Sandbox.admit(text, settings.permissions));
    ingest = new Ingest(core, applications);
    metrics = new Metrics(core.engine(), settings.patience);
  }

  private static Core openCore(Settings settings) throws IOException {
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

  /**
   * Brings back what the state folder has, deploys the files, and then answers requests.
   *
   * @throws io.millrace.api.MillraceException if an application is wrong, or the port or the state
   *     folder cannot be had
   */
  public static Server start(Settings settings) throws IOException {
    Sandbox.requireSafe(settings);
    List<Definition> files = OwnFiles.read(settings);
    Door door = new Door(settings);
    Server server = null;
    try {
      server = new Server(settings, door);
      server.open(files);
      return server;
    } catch (IOException | RuntimeException e) {
      door.close();
      if (server != null) {
        server.close();
      }
      throw e;
    }
  }

  private void open(List<Definition> files) throws IOException {
    try {
      applications.restore(settings.resets);
      ingest.replay();
      applications.putFiles(files, settings.resets);
    } catch (HttpResponseException e) {
      throw new DeploymentException(Faults.describe(e));
    }
    OwnFiles.requireParametersUsed(settings, applications.all());
    applications.open();
    door.open(this::routes);
  }

  void routes(JavalinConfig config) {
    Bodies bodies = new Bodies(settings.maxBody);
    Faults.addTo(config.routes, core.log());
    config.routes.get("/health", call -> call.json(Map.of("status", "ok")), Access.OPEN);
    config.routes.get(
        "/openapi.json",
        call ->
            call.contentType(ContentType.JSON)
                .result(Objects.requireNonNull(Server.class.getResourceAsStream("openapi.json"))));
    new ApplicationRoutes(applications, core, bodies).addTo(config.routes);
    new StreamRoutes(ingest, bodies).addTo(config.routes);
    new ResultRoutes(applications).addTo(config.routes);
    new StatusRoutes(applications, core).addTo(config.routes);
    metrics.addTo(config.routes);
    Console.addTo(config);
  }

  Engine engine() {
    return core.engine();
  }

  /** Where it listens, with no slash at the end. */
  public URI address() {
    return door.address();
  }

  /** Stops, after a checkpoint if it has a state folder. Open windows are not reported. */
  @Override
  public void close() {
    try {
      applications.close();
      door.close();
    } finally {
      metrics.close();
      core.close();
    }
  }
}
