package io.millrace.benchmarks.linearroad;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.Deployment;
import io.millrace.api.Ending;
import io.millrace.api.Endpoint;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Program;
import io.millrace.benchmarks.workload.Resources;
import java.util.List;
import java.util.function.Supplier;

/** Times the example {@code linear-road.cql} beside plain Java, in this JVM. */
public final class LinearRoad {
  private record Timing(Answers answers, long rate) {}

  private final Program program = Millrace.compile(Resources.text("linear-road.cql"));

  LinearRoad() {}

  /** Prints both sides' reports a second, from the best of some runs, if their answers agree. */
  public static boolean run(boolean quick) {
    List<Report> reports = Traffic.reports(quick ? 1 : 4, 30);
    LinearRoad road = new LinearRoad();
    int runs = quick ? 5 : 10;
    Timing millrace = best(runs, reports.size(), () -> road.answer(reports));
    Timing plain = best(runs, reports.size(), () -> PlainJava.answer(reports));
    System.err.printf(
        "%d reports%nMillrace: %s%nplain Java: %s%n",
        reports.size(), millrace.answers, plain.answers);
    if (!millrace.answers.agreeWith(plain.answers)) {
      System.err.println("linear-road: the checksums differ");
      return false;
    }
    System.out.println("linear-road\t" + millrace.rate + "\t" + plain.rate);
    return true;
  }

  private static Timing best(int runs, int reports, Supplier<Answers> side) {
    Answers answers = side.get();
    long least = Long.MAX_VALUE;
    for (int run = 0; run < runs; run++) {
      long start = System.nanoTime();
      answers = side.get();
      least = Math.min(least, System.nanoTime() - start);
    }
    return new Timing(answers, Math.round(reports * 1e9 / least));
  }

  Answers answer(List<Report> reports) {
    Answers answers = new Answers();
    try (Engine engine = Millrace.newEngine(new EngineOptions().threadConfined())) {
      Deployment deployment =
          engine.deploy(program, new Bindings().input("reports", Endpoint.NONE));
      deployment
          .query("tolls")
          .subscribeToReusedRow(row ->
              answers.toll(
                  row.getInt(0),
                  row.getInt(1),
                  row.isNull(2) ? 0 : row.getDouble(2),
                  row.getLong(3)));
      deployment
          .query("warnings")
          .subscribeToReusedRow(
              row -> answers.warning(row.getInt(0), row.getInt(1), row.getInt(2)));
      reports.forEach(engine.input("reports", Report.class)::send);
      engine.endInput(Ending.AT_LAST_ROW);
    }
    return answers;
  }
}
