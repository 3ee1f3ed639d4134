package io.millrace.compiler.pattern;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Millrace;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Program;
import io.millrace.api.Rejection;
import io.millrace.api.Row;
import io.millrace.compiler.pattern.RandomClause.Style;
import io.millrace.compiler.property.Bytecode;
import io.millrace.compiler.property.Drawn;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.jspecify.annotations.Nullable;

class RandomPatternTest {
  @Provide
  Arbitrary<Trial> trials() {
    return Drawn.by(choices -> Trial.draw(choices, choices.of(Style.values())));
  }

  @Property(seed = "1")
  void matchesAreThoseOfBacktracking(@ForAll("trials") Trial trial) throws IOException {
    Program program = Bytecode.compile(trial.sql(), trial.rewrites());
    for (Trial.Input input : trial.inputs()) {
      NaiveMatcher expected = new NaiveMatcher(trial.clause(), input);
      Run run = new Run(program, trial.inputs().indexOf(input));
      run.play(input, trial.lateness());

      assertThat(run.results).containsExactlyInAnyOrderElementsOf(expected.results);
      assertThat(run.heldBack).as("given after their instants were final").isEmpty();
      assertThat(run.rejections).allMatch(each -> each.toString().contains("row to skip to"));
      assertThat(!run.rejections.isEmpty()).as("a skip failed").isEqualTo(expected.hasFailed);
    }
  }

  private static final class Run {
    final List<Result> results = new ArrayList<>();
    final List<Result> heldBack = new ArrayList<>();
    final List<Rejection> rejections = new ArrayList<>();
    private final Program program;
    private long watermark = Long.MIN_VALUE;

    /** Each engine has another parallelism than the one before. */
    private int engines;

    Run(Program program, int engines) {
      this.program = program;
      this.engines = engines;
    }

    void play(Trial.Input input, int lateness) throws IOException {
      Engine engine = deploy(null);
      for (Trial.Arrival arrival : input.arrivals()) {
        engine.input("s").send(arrival.event().fields());
        watermark = Math.max(watermark, arrival.event().time() - lateness * Event.SECOND);
        if (arrival.restarts()) {
          ByteArrayOutputStream snapshot = new ByteArrayOutputStream();
          engine.checkpoint(snapshot);
          engine.close();
          engine = deploy(snapshot.toByteArray());
        }
      }
      engine.endInput(input.ending());
      engine.close();
    }

    private Engine deploy(byte @Nullable [] state) throws IOException {
      Engine engine =
          Millrace.newEngine(
              new EngineOptions()
                  .threadConfined()
                  .parallelism(1 + engines++ % 3)
                  .onWarning(warning -> {})
                  .onRejection(rejections::add));
      if (state != null) {
        engine.restore(new ByteArrayInputStream(state));
      }
      engine.deploy(program).query("q1").subscribeToReusedRow(this::receive);
      return engine;
    }

    private void receive(Row row) {
      List<@Nullable Double> values = new ArrayList<>();
      for (int i = 0; i < row.columns().size(); i++) {
        values.add(row.get(i) instanceof Number number ? number.doubleValue() : null);
      }
      Result result = new Result(row.timeNanos(), values);
      results.add(result);
      if (result.time() < watermark) {
        heldBack.add(result);
      }
    }
  }
}
