package io.millrace.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Millrace;
import io.millrace.api.Deployment;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With a limit of state this small, every batch of rows is a run on disk. */
class SortOnDiskTest {
  private static final int ROWS = 30_000;

  @TempDir Path directory;

  record Event(int second, int line, String text) {}

  @Test
  void rowsComeInOrderOfTimeAndThenOfArrival() throws IOException {
    Random random = new Random(1);
    List<Event> events =
        IntStream.range(0, ROWS)
            .mapToObj(i -> new Event(random.nextInt(5000), i, "é".repeat(1 + i % 9)))
            .toList();
    Files.writeString(
        directory.resolve("s.csv"),
        events.stream().map(e -> e.second + "," + e.line + "," + e.text + "\n").collect(joining()));
    String text =
        """
        CREATE STREAM s (second INT, line INT, text VARCHAR) TIME BY to_timestamp(second)
          FROM FILE 's.csv' WITH (header = false);
        SELECT second, line, LAST(text) OVER (ROWS 1 PRECEDING) AS text FROM s\
        """;
    List<Event> seen = new ArrayList<>();
    try (Engine engine = Millrace.newEngine(new EngineOptions().stateLimit(100_000));
        Deployment deployment = engine.deploy(Millrace.compile(text, "s.cql", directory))) {
      deployment.query("q1").subscribe(Event.class, seen::add);
      deployment.run(Ending.AT_LAST_ROW);
    }
    assertThat(seen)
        .isEqualTo(events.stream().sorted(Comparator.comparingInt(Event::second)).toList());
  }
}
