package io.millrace.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.Deployment;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Program;
import io.millrace.api.StateChange;
import io.millrace.runtime.checkpoint.CheckpointFormat;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/**
 * Every later version must go on from the checkpoints in src/test/resources/checkpoints. They are
 * never written again: if this fails, users' state would be lost as well.
 */
class StoredFormatTest {
  private static final int TAKEN_AT = 47;
  private static final int LAST = 90;
  private static final Bindings BINDINGS = new Bindings().parameter("floor", 6);

  @Test
  void theFirstFormatGoesOnAsAnUnbrokenRunDoes() throws IOException {
    Program program = Millrace.compile(new String(resource("format-1.cql"), UTF_8));
    Map<String, List<String>> unbroken;
    try (Engine engine = newEngine()) {
      Deployment deployment = engine.deploy(program, BINDINGS);
      send(engine, 0, TAKEN_AT);
      unbroken = sorted(finish(engine, deployment, TAKEN_AT));
    }
    try (Engine engine = newEngine()) {
      engine.restore(new ByteArrayInputStream(resource("format-1.checkpoint")));
      assertThat(engine.preview(program, BINDINGS))
          .allMatch(change -> change.kind() == StateChange.Kind.KEPT && change.detail().isEmpty());
      assertThat(sorted(finish(engine, engine.deploy(program, BINDINGS), TAKEN_AT)))
          .isEqualTo(unbroken);
    }
    unbroken.remove("failures");
    assertThat(unbroken).allSatisfy((query, rows) -> assertThat(rows).as(query).isNotEmpty());
  }

  @Test
  void aRestartChangesNotEvenTheOrderOfResults() throws IOException {
    Program program = Millrace.compile(new String(resource("format-1.cql"), UTF_8));
    for (int cut = 3; cut < LAST; cut += 7) {
      try (Engine before = newEngine();
          Engine after = newEngine()) {
        Deployment unbroken = before.deploy(program, BINDINGS);
        send(before, 0, cut);
        ByteArrayOutputStream state = new ByteArrayOutputStream();
        before.checkpoint(state);
        after.restore(new ByteArrayInputStream(state.toByteArray()));

        assertThat(finish(after, after.deploy(program, BINDINGS), cut))
            .containsExactlyEntriesOf(finish(before, unbroken, cut));
      }
    }
  }

  @Test
  void itHasEveryKindOfState() throws IOException {
    assertThat(
            CheckpointFormat.read(new ByteArrayInputStream(resource("format-1.checkpoint")))
                .stream()
                .flatMap(section -> section.parts().stream())
                .map(frame -> frame.label().kind())
                .distinct())
        .containsExactlyInAnyOrder(
            "counts",
            "producers",
            "held rows",
            "present rows",
            "clock",
            "result",
            "waiting rows",
            "time window",
            "row window",
            "interval window",
            "value window",
            "throttle",
            "window clock",
            "fixed windows",
            "sessions",
            "empty windows",
            "open slices",
            "window aggregation",
            "session aggregation",
            "sliding aggregation",
            "queue aggregation",
            "running aggregation",
            "distinct values",
            "join",
            "timed join",
            "lookup",
            "numbering",
            "tally",
            "ranking",
            "sort",
            "net change",
            "early change",
            "report",
            "sample",
            "difference",
            "pattern");
  }

  private static byte[] resource(String name) throws IOException {
    try (InputStream in =
        requireNonNull(StoredFormatTest.class.getResourceAsStream("/checkpoints/" + name), name)) {
      return in.readAllBytes();
    }
  }

  private static Engine newEngine() {
    return Millrace.newEngine(
        new EngineOptions()
            .threadConfined()
            .clock(InstantSource.fixed(Instant.ofEpochSecond(10_000)))
            .onRejection(rejection -> {}));
  }

  private static void send(Engine engine, int from, int to) {
    for (int i = from; i < to; i++) {
      String key = "k" + (i * i + i / 5) % 3;
      int value = (i * 7 + i / 4) % 10;
      Instant time = Instant.ofEpochSecond(i);
      if (i < 3) {
        engine.input("names").send(Map.of("k", "k" + i, "v", i));
      }
      engine
          .input("s")
          .send(
              Map.of(
                  "ts",
                  time.plusSeconds(i % 3),
                  "k",
                  key,
                  "v",
                  value,
                  "x",
                  value / 4.0,
                  "d",
                  BigDecimal.valueOf(value, 1)));
      if (i % 2 == 0) {
        engine
            .input("t")
            .send(
                Map.of(
                    "ts",
                    i == TAKEN_AT - 1 ? time.plusSeconds(500) : time,
                    "k",
                    "k" + i % 3,
                    "v",
                    value));
      } else {
        engine.input("r").send(Map.of("ts", time, "k", key, "v", value));
      }
    }
  }

  private static Map<String, List<String>> finish(Engine engine, Deployment deployment, int from) {
    Map<String, List<String>> results = new TreeMap<>();
    deployment.queries().forEach(query -> results.put(query.name(), Collected.from(query)));
    send(engine, from, LAST);
    engine.endInput(Ending.DRAIN);
    results.put("account", List.of(deployment.account().toString()));
    return results;
  }

  /** The order of the rows of one instant is no part of the format. */
  private static Map<String, List<String>> sorted(Map<String, List<String>> results) {
    results.replaceAll((query, rows) -> rows.stream().sorted().toList());
    return results;
  }
}
