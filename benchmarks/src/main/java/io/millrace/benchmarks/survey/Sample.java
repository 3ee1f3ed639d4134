package io.millrace.benchmarks.survey;

import io.millrace.Millrace;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Input;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The input of one size: the rows, and the same in a JSON Lines file. */
record Sample(int window, List<Reading> rows, Path file) {
  static final String STREAM = "CREATE STREAM r " + Reading.COLUMNS + " TIME BY ts LATENESS 0;";
  private static final int WINDOWS = 10;

  /** A query that takes longer is judged by the rows that it has had. */
  private static final Duration PATIENCE =
      Duration.ofSeconds(Long.getLong("millrace.patience", 10));

  static Sample of(int window, long seed, Path folder) {
    Sample sample =
        new Sample(
            window,
            Reading.many(WINDOWS * window, window, seed),
            folder.resolve(window + ".jsonl"));
    sample.send("SELECT * FROM r INTO FILE '" + sample.file + "'");
    return sample;
  }

  /** The query with this size's window. */
  String fit(String query) {
    return query.replace("{span}", "{n} MILLISECONDS").replace("{n}", Integer.toString(window));
  }

  /** Sends the rows from Java, and gives the nanoseconds that each took. */
  double send(String query) {
    try (Engine engine = Millrace.newEngine(new EngineOptions().onWarning(_ -> {}))) {
      long[] results = {0};
      engine
          .deploy(engine.compile(STREAM + fit(query)))
          .queries()
          .forEach(each -> each.subscribeToReusedRow(_ -> results[0]++));
      long start = System.nanoTime();
      Input<Reading> input = engine.input("r", Reading.class);
      for (int sent = 0; sent < rows.size(); sent++) {
        if (sent % 100 == 0 && System.nanoTime() - start > PATIENCE.toNanos()) {
          return (double) PATIENCE.toNanos() / sent;
        }
        input.send(rows.get(sent));
      }
      engine.endInput(Ending.AT_LAST_ROW);
      if (results[0] == 0) {
        throw new IllegalStateException("no results from " + query);
      }
      return eachRowSince(start);
    }
  }

  double eachRowSince(long start) {
    return (double) (System.nanoTime() - start) / rows.size();
  }
}
