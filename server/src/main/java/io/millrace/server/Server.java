package io.millrace.server;

import io.javalin.config.JavalinConfig;
import io.javalin.http.ContentType;
import io.javalin.http.HttpResponseException;
import io.millrace.api.DeploymentException;
import io.millrace.api.Engine;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** An engine behind an HTTP API. */
public final class Server implements AutoCloseable {
  private final Settings settings;
  private final Door door;
  private final Core core;
  private final Applications applications;
  private final Ingest ingest;
  private final Metrics metrics;

  private Server(Settings settings, Door door) throws IOException {
    this.settings = settings;
    this.door = door;
    core = Core.open(settings);
    applications = new Applications(core, settings.permissions);
    ingest = new Ingest(core, applications);
    metrics = new Metrics(core.engine(), settings.patience);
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
    new StreamRoutes(applications, ingest, bodies).addTo(config.routes);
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
