package io.millrace.server;

import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a server is set up. It reads its settings when it starts. */
public final class Settings {
  /** The most bytes in the body of a request, unless {@link #maxBody} says otherwise. */
  public static final int MAX_BODY = 16 << 20;

  final String token;
  final List<Path> files = new ArrayList<>();
  String host = "127.0.0.1";
  int port;
  Map<String, String> parameters = Map.of();
  Set<String> resets = Set.of();
  Permissions permissions = Permissions.NONE;
  @Nullable Path state;
  Duration checkpointEvery = Duration.ofSeconds(10);
  int maxBody = MAX_BODY;

  /** How long a call that only looks waits for the engine. Prometheus waits twice as long. */
  Duration patience = Duration.ofSeconds(5);

  InstantSource clock = InstantSource.system();
  Consumer<String> log = System.err::println;

  /** Takes the token that callers must show. The server will listen on a free port of loopback. */
  public Settings(String token) {
    if (!token.matches("[!-~]+")) {
      throw new IllegalArgumentException("a token is one or more ASCII letters, digits and signs");
    }
    this.token = token;
  }

  /** Sets where to listen; port 0 is any that is free. */
  public Settings listen(String host, int port) {
    this.host = host;
    this.port = port;
    return this;
  }

  /** Deploys a file at the start, under its name. Its text needs no permissions. */
  public Settings file(Path file) {
    files.add(file);
    return this;
  }

  /** Sets the values of the files' parameters. */
  public Settings parameters(Map<String, String> parameters) {
    this.parameters = Map.copyOf(parameters);
    return this;
  }

  /** Names the queries and streams that may start empty, if an edited file cannot keep them. */
  public Settings resets(Set<String> resets) {
    this.resets = Set.copyOf(resets);
    return this;
  }

  /** Sets what text that is deployed over HTTP may name. */
  public Settings permissions(Permissions permissions) {
    this.permissions = permissions;
    return this;
  }

  /** Keeps applications, their state and every accepted row in this folder, and resumes from it. */
  public Settings state(Path folder, Duration checkpointEvery) {
    state = folder;
    this.checkpointEvery = checkpointEvery;
    return this;
  }

  /** Sets the most bytes in the body of a request, once it is unpacked. */
  public Settings maxBody(int bytes) {
    maxBody = bytes;
    return this;
  }

  /** Sets the clock of processing time, {@code IDLE AFTER} and {@code MAX AHEAD}. */
  public Settings clock(InstantSource clock) {
    this.clock = clock;
    return this;
  }

  /** Takes warnings and faults, in place of standard error. */
  public Settings log(Consumer<String> log) {
    this.log = log;
    return this;
  }
}
