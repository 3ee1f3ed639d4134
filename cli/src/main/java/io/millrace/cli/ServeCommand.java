package io.millrace.cli;

import io.millrace.api.Bindings;
import io.millrace.api.EngineOptions;
import io.millrace.server.Permissions;
import io.millrace.server.Server;
import io.millrace.server.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "serve",
    description = {
      "Runs queries behind an HTTP API, until Ctrl-C.",
      "Calls need the token in CQL_TOKEN, or else the random one that is printed."
    },
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  cql serve alerts.cql --port 8080",
      "  cql serve --state state --allow-write out --allow-address https://example.com"
    })
final class ServeCommand implements Callable<Integer> {
  private static final int TOKEN_BYTES = 24;
  private static final int MAX_BODY_MIB = 1024;

  @Parameters(paramLabel = "FILE", description = "A .cql file, which is deployed under its name.")
  private List<Path> files = List.of();

  @Option(names = "--port", paramLabel = "N", description = "8080 by default; 0 is any free port.")
  private int port = 8080;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "Listens there, and not on loopback.")
  private String host = "127.0.0.1";

  @Option(
      names = "--param",
      paramLabel = "NAME=VALUE",
      description = "Gives :NAME its value in the files.")
  private List<String> parameters = List.of();

  @Option(
      names = "--max-body",
      paramLabel = "MIB",
      description = "The largest request, in MiB; 16 by default.")
  private int maxBody = Settings.MAX_BODY >> 20;

  @Option(
      names = "--allow-read",
      paramLabel = "PATH",
      description = "Lets text that is deployed over HTTP read this file or folder.")
  private List<Path> readable = List.of();

  @Option(
      names = "--allow-write",
      paramLabel = "PATH",
      description = "Lets it write this file, or in this folder.")
  private List<Path> writable = List.of();

  @Option(
      names = "--allow-address",
      paramLabel = "URL",
      description = "Lets it reach this scheme, host and port, or this JDBC URL.")
  private List<String> addresses = List.of();

  @Option(
      names = "--allow-env",
      paramLabel = "NAME",
      description = "Lets it use this environment variable.")
  private List<String> variables = List.of();

  @Option(
      names = "--allow-class",
      paramLabel = "NAME",
      description = "Lets it call this Java class, or this one method.")
  private List<String> classes = List.of();

  @Mixin private Keeping keeping = new Keeping();
  @Mixin private ClassPath classPath = new ClassPath();

  @Override
  public Integer call() throws Exception {
    return classPath.around(this::serve);
  }

  private int serve() throws IOException {
    String given = System.getenv("CQL_TOKEN");
    String token = given != null ? given : newToken();
    try (var _ = new Interruption(true);
        Server server = Server.start(settings(token))) {
      System.err.println("listening on " + server.address());
      if (given == null) {
        System.err.println("token: " + token);
        System.err.println("console: " + server.address() + "/#token=" + token);
      }
      Thread.sleep(Long.MAX_VALUE);
    } catch (InterruptedException e) {
      // That is how a server is told to stop.
    }
    return ExitStatus.STOPPED;
  }

  private Settings settings(String token) {
    if (port < 0 || port > 0xFFFF) {
      throw new UsageException("--port is from 0 to 65535");
    } else if (maxBody < 1 || maxBody > MAX_BODY_MIB) {
      throw new UsageException("--max-body is from 1 to " + MAX_BODY_MIB);
    }
    Settings settings;
    try {
      settings = new Settings(token);
    } catch (IllegalArgumentException e) {
      throw new UsageException("CQL_TOKEN: " + e.getMessage());
    }
    files.forEach(settings::file);
    EngineOptions kept = new EngineOptions();
    Bindings bindings = new Bindings();
    keeping.applyTo(kept, bindings);
    if (kept.stateFolder() != null) {
      settings.state(kept.stateFolder(), kept.checkpointEvery()).resets(bindings.resets());
    }
    return settings
        .listen(host, port)
        .parameters(Wiring.pairs("--param", parameters))
        .maxBody(maxBody << 20)
        .permissions(new Permissions(readable, writable, classes, variables, addresses));
  }

  private static String newToken() {
    byte[] bytes = new byte[TOKEN_BYTES];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
