package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.UnauthorizedResponse;
import io.javalin.json.JavalinJackson;
import io.javalin.util.JavalinException;
import io.millrace.api.DeploymentException;
import io.millrace.api.EngineOptions;
import io.millrace.connector.file.ScriptFile;
import io.millrace.runtime.engine.LocalEngine;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;

/** An engine behind an HTTP API. */
public final class Server implements AutoCloseable {
  private final Settings settings;
  private final Log log;
  private final LocalEngine engine;
  private final Applications applications;
  private final Ingest ingest;
  private final Metrics metrics;
  private final Javalin javalin;

  private Server(Settings settings) {
    this.settings = settings;
    Sandbox sandbox = new Sandbox(settings);
    log = new Log(settings.log, settings.clock);
    engine =
        new LocalEngine(
            new EngineOptions()
                .clock(settings.clock)
                .onRejection(log::rejected)
                .onWarning(log::warn));
    Turnstile turnstile = new Turnstile();
    applications = new Applications(engine, sandbox, turnstile, log);
    ingest = new Ingest(engine, applications, turnstile, log);
    metrics = new Metrics(engine);
    javalin = Javalin.create(this::configure);
  }

  /**
   * Deploys the files, and then listens.
   *
   * @throws io.millrace.api.MillraceException if a file is wrong, or the port cannot be had
   */
  public static Server start(Settings settings) throws IOException {
    Server server = new Server(settings);
    try {
      for (Path file : settings.files) {
        String name = file.getFileName().toString().replaceFirst("\\.cql$", "");
        server.applications.put(
            new Definition(
                name,
                ScriptFile.read(file),
                settings.parameters,
                file.toAbsolutePath().resolveSibling("").toString(),
                true,
                1),
            List.of(),
            false);
      }
      server.listen();
      return server;
    } catch (IOException | RuntimeException e) {
      server.close();
      throw e;
    }
  }

  private void configure(JavalinConfig config) {
    config.startup.startupWatcherEnabled = false;
    ClassLoader functions = Thread.currentThread().getContextClassLoader();
    config.jetty.modifyServletContextHandler(requests -> requests.setClassLoader(functions));
    config.http.prefer405over404 = true;
    config.http.compressionStrategy = CompressionStrategy.NONE;
    config.jsonMapper(new JavalinJackson(Json.MAPPER, false));
    config.routes.beforeMatched(this::authorise);
    Faults.addTo(config.routes, log);
    routes(config);
  }

  private void routes(JavalinConfig config) {
    Bodies bodies = new Bodies(settings.maxBody);
    config.routes.get("/health", call -> call.json(Map.of("status", "ok")), Access.OPEN);
    new ApplicationRoutes(applications, bodies).addTo(config.routes);
    new StreamRoutes(applications, ingest, bodies).addTo(config.routes);
    new ResultRoutes(applications).addTo(config.routes);
    new StatusRoutes(applications).addTo(config.routes);
    metrics.addTo(config.routes);
    Console.addTo(config);
  }

  private void authorise(Context call) {
    call.header(Header.X_CONTENT_TYPE_OPTIONS, "nosniff");
    String[] given = requireNonNullElse(call.header(Header.AUTHORIZATION), "").split(" +", 2);
    boolean hasToken =
        given.length == 2
            && given[0].equalsIgnoreCase("Bearer")
            && MessageDigest.isEqual(given[1].getBytes(UTF_8), settings.token.getBytes(UTF_8));
    if (!hasToken && !call.routeRoles().contains(Access.OPEN)) {
      call.header(Header.WWW_AUTHENTICATE, "Bearer");
      throw new UnauthorizedResponse("send the server's token, as Authorization: Bearer <token>");
    }
  }

  private void listen() {
    try {
      javalin.start(settings.host, settings.port);
    } catch (JavalinException e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new DeploymentException(
          "cannot listen on %s, port %s: %s"
              .formatted(
                  settings.host,
                  settings.port,
                  requireNonNullElse(cause.getMessage(), "no such host")));
    }
  }

  /** Where it listens, with no slash at the end. */
  public URI address() {
    String host = settings.host.contains(":") ? "[" + settings.host + "]" : settings.host;
    return URI.create("http://" + host + ":" + javalin.port());
  }

  /** Stops. This is not an end of input: open windows are not reported. */
  @Override
  public void close() {
    applications.close();
    javalin.stop();
    metrics.close();
    engine.close();
  }
}
