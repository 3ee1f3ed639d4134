package io.millrace.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.UnauthorizedResponse;
import io.javalin.json.JavalinJackson3;
import io.millrace.api.DeploymentException;
import io.millrace.server.core.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.channels.ServerSocketChannel;
import java.security.MessageDigest;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.jspecify.annotations.Nullable;

/**
 * The port, and the token that guards it. It is bound before any output is opened, and callers wait
 * in its queue until the applications are back.
 */
final class Door {
  private static final int QUEUE = 1024;
  private static final int READ_BUFFER = 1 << 16;
  private static final int SECONDS_TO_FINISH = 3;

  private final String token;
  private final ServerSocketChannel port;
  private final URI address;
  private final GracefulHandler requests = new GracefulHandler();
  private @Nullable Javalin javalin;

  Door(Settings settings) throws IOException {
    token = settings.token;
    port = ServerSocketChannel.open();
    try {
      port.bind(new InetSocketAddress(InetAddress.getByName(settings.host), settings.port), QUEUE);
    } catch (IOException e) {
      port.close();
      throw new DeploymentException(
          "cannot listen on %s, port %s: %s"
              .formatted(settings.host, settings.port, e.getMessage()));
    }
    String host = settings.host.replaceFirst("^[^\\[].*:.*|^:.*", "[$0]");
    address = URI.create("http://" + host + ":" + port.socket().getLocalPort());
  }

  URI address() {
    return address;
  }

  void open(Consumer<JavalinConfig> routes) {
    javalin = Javalin.create(routes.andThen(this::configure));
    javalin.start();
  }

  private void configure(JavalinConfig config) {
    ClassLoader functions = Thread.currentThread().getContextClassLoader();
    config.startup.startupWatcherEnabled = false;
    config.jetty.modifyServer(server -> server.insertHandler(requests));
    config.jetty.modifyServletContextHandler(handler -> handler.setClassLoader(functions));
    config.jetty.addConnector(
        (server, http) -> onPort(new ServerConnector(server, new HttpConnectionFactory(http))));
    config.jetty.modifyHttpConfiguration(http -> http.setInputBufferSize(READ_BUFFER));
    config.http.prefer405over404 = true;
    config.http.compressionStrategy = CompressionStrategy.NONE;
    config.jsonMapper(new JavalinJackson3(Json.MAPPER, false));
    config.routes.beforeMatched(this::authorise);
  }

  private ServerConnector onPort(ServerConnector connector) {
    try {
      connector.open(port);
      return connector;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void authorise(Context call) {
    call.header(Header.X_CONTENT_TYPE_OPTIONS, "nosniff");
    String[] given = requireNonNullElse(call.header(Header.AUTHORIZATION), "").split(" ", 2);
    boolean hasToken =
        given.length == 2
            && given[0].equalsIgnoreCase("Bearer")
            && MessageDigest.isEqual(given[1].strip().getBytes(UTF_8), token.getBytes(UTF_8));
    if (!hasToken && !call.routeRoles().contains(Access.OPEN)) {
      call.header(Header.WWW_AUTHENTICATE, "Bearer");
      throw new UnauthorizedResponse("send the server's token, as Authorization: Bearer <token>");
    }
  }

  /** Requests that are under way get a moment to be answered. */
  void close() {
    try (port) {
      if (javalin != null && port.isOpen()) {
        requests
            .shutdown()
            .copy()
            .completeOnTimeout(null, SECONDS_TO_FINISH, TimeUnit.SECONDS)
            .join();
        javalin.stop();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
