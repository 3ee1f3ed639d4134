package io.millrace.embedded;

import io.millrace.Millrace;
import io.millrace.api.Account;
import io.millrace.api.Deployment;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Input;
import io.millrace.api.Rejection;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An engine on a clock that only the test moves, with all that it reports. */
final class Rig implements AutoCloseable {
  static final String STREAM = "CREATE STREAM s (ts TIMESTAMP, k VARCHAR, v INT) TIME BY ts ";
  static final String SUMS = "CREATE QUERY sums AS SELECT SUM(v) AS v FROM s [TUMBLE 10 SECONDS]";

  final List<Rejection> rejections = new ArrayList<>();
  final Engine engine;
  final Deployment deployment;

  private Instant now = Instant.parse("2024-03-01T09:00:00Z");

  Rig(String... statements) {
    this((byte[]) null, statements);
  }

  /** Goes on from a checkpoint, if there is one. */
  Rig(byte @Nullable [] state, String... statements) {
    InstantSource clock = () -> now;
    engine =
        Millrace.newEngine(
            new EngineOptions().threadConfined().clock(clock).onRejection(rejections::add));
    try {
      if (state != null) {
        engine.restore(new ByteArrayInputStream(state));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    deployment = engine.deploy(Millrace.compile(String.join(";", statements)));
  }

  byte[] checkpoint() throws IOException {
    ByteArrayOutputStream state = new ByteArrayOutputStream();
    engine.checkpoint(state);
    return state.toByteArray();
  }

  List<String> results(String query) {
    return Collected.from(deployment.query(query));
  }

  /** Sends to s. */
  void send(String rows) {
    send("s", rows);
  }

  /** Takes rows such as "5@12", where v is 5 at second 12, or "a:5@12", where k is a as well. */
  void send(String stream, String rows) {
    send(engine, stream, rows);
  }

  static void send(Engine engine, String stream, String rows) {
    Input<Map<String, ?>> input = engine.input(stream);
    for (String row : rows.split(" ", -1)) {
      int colon = row.indexOf(':');
      int at = row.indexOf('@');
      input.send(
          Map.of(
              "k", row.substring(0, Math.max(0, colon)),
              "v", Integer.parseInt(row.substring(colon + 1, at)),
              "ts", Instant.ofEpochSecond(Long.parseLong(row.substring(at + 1)))));
    }
  }

  void pass(long seconds) {
    now = now.plusSeconds(seconds);
    engine.tick();
  }

  void end() {
    engine.endInput(Ending.AT_LAST_ROW);
  }

  Account.StreamCounts counts() {
    return deployment.account().streams().get(0);
  }

  @Override
  public void close() {
    engine.close();
  }
}
