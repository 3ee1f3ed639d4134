package io.millrace.testing;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.CompileException;
import io.millrace.api.Deployment;
import io.millrace.api.DeploymentException;
import io.millrace.api.Ending;
import io.millrace.api.Endpoint;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.QueryFailedException;
import io.millrace.api.RejectedRowException;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.Compiler;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.text.Printable;
import io.millrace.runtime.value.ValueException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run of a case, on an engine of its own. */
final class Run {
  private final Sheet sheet;
  private final Line heading;
  private final Problems problems;
  private final VirtualClock clock;
  private final Results results = new Results();

  private boolean hasEnded;

  Run(Sheet sheet, Line heading) {
    this.sheet = sheet;
    this.heading = heading;
    problems = new Problems(sheet.problems);
    clock = new VirtualClock(sheet.steps);
  }

  /** Throws Mismatch if the case fails, and CompileException if one of its lines is wrong. */
  void check(Compiler compiler, int parallelism) {
    CompiledProgram program;
    try {
      program = compiler.compile(sheet.request());
    } catch (CompileException e) {
      e.diagnostics().stream().map(sheet::placed).forEach(problems::add);
      problems.check(heading);
      return;
    }
    program.warnings().forEach(problems::add);
    EngineOptions options =
        new EngineOptions()
            .threadConfined()
            .parallelism(parallelism)
            .clock(clock)
            .onRejection(problems::add)
            .onWarning(warning -> problems.add("warning", warning));
    try (Engine engine = Millrace.newEngine(options)) {
      play(engine, program, engine.deploy(program, bindings(program)));
    } catch (DeploymentException | UncheckedIOException e) {
      problems.add("refused", e.getMessage());
    } catch (Mismatch e) {
      throw problems.areForeseen() ? e : problems.mismatch(heading).and(e);
    }
    problems.check(heading);
  }

  /**
   * No output is written. An input is opened only for RUN, and only if the script sends it nothing.
   */
  private Bindings bindings(CompiledProgram program) {
    Bindings bindings = new Bindings();
    sheet.parameters.parameters().forEach(bindings::parameter);
    program.queries().forEach(query -> bindings.output(query.name(), Endpoint.NONE));
    boolean runs = sheet.steps.stream().anyMatch(step -> step.kind() == Step.Kind.RUN);
    for (StreamDefinition input : program.manifest().inputs()) {
      if (!runs
          || sheet.steps.stream().anyMatch(step -> step.name().equalsIgnoreCase(input.name()))) {
        bindings.input(input.name(), Endpoint.NONE);
      }
    }
    return bindings;
  }

  private void play(Engine engine, CompiledProgram program, Deployment deployment) {
    deployment.queries().forEach(results::listenTo);
    List<Line> expected = sheet.expectedFirst;
    for (int i = 0; i < sheet.steps.size(); i++) {
      Step step = sheet.steps.get(i);
      Step next = i + 1 < sheet.steps.size() ? sheet.steps.get(i + 1) : null;
      if (!expected.isEmpty()) {
        results.check(expected, heading);
      }
      try {
        survive(() -> take(step, next, engine, program, deployment));
      } catch (ValueException | IllegalStateException e) {
        throw step.line().mistake(Printable.escape(String.valueOf(e.getMessage())));
      }
      expected = step.expected();
    }
    if (!hasEnded) {
      survive(() -> engine.endInput(Ending.AT_LAST_ROW));
    }
    results.check(expected, heading);
  }

  private void survive(Runnable work) {
    try {
      work.run();
    } catch (QueryFailedException | RejectedRowException e) {
      problems.add("stopped", e.getMessage());
    }
  }

  private void take(
      Step step,
      @Nullable Step next,
      Engine engine,
      CompiledProgram program,
      Deployment deployment) {
    switch (step.kind()) {
      case SEND -> send(engine, input(program, step), step.value().replaceFirst(";$", ""));
      case ADVANCE ->
          engine.input(input(program, step).name()).advanceTo(Values.parseTime(step.value()));
      case CLOCK -> clock.moveTo(Values.parseTime(step.value()), engine);
      case WAIT -> clock.moveTo(clock.instant().plus(Values.parseDuration(step.value())), engine);
      case RUN -> run(deployment, next);
      case DRAIN -> {
        hasEnded = true;
        if (step.value().isEmpty()) {
          engine.endInput(Ending.DRAIN);
        } else {
          engine.endInputAt(Values.parseTime(step.value()));
        }
      }
      case INCLUDE, PARAMETER ->
          throw new IllegalArgumentException(step.kind() + " is no step in time");
    }
  }

  /** The files end as they are read, so a DRAIN that follows has its say here. */
  private static void run(Deployment deployment, @Nullable Step next) {
    if (next == null || next.kind() != Step.Kind.DRAIN) {
      deployment.run(Ending.AT_LAST_ROW);
    } else if (next.value().isEmpty()) {
      deployment.run(Ending.DRAIN);
    } else {
      deployment.runUntil(next.line().read(() -> Values.parseTime(next.value())));
    }
  }

  private static StreamDefinition input(CompiledProgram program, Step step) {
    List<String> names = program.manifest().inputs().stream().map(StreamDefinition::name).toList();
    return program.manifest().inputs().stream()
        .filter(stream -> stream.name().equalsIgnoreCase(step.name()))
        .findAny()
        .orElseThrow(() ->
            new ValueException(
                "no input is named %s; write one of %s, or %s"
                    .formatted(step.name(), names, Step.commands())));
  }

  private void send(Engine engine, StreamDefinition input, String rows) {
    for (String values : Values.split(rows, ';')) {
      boolean deletes = values.startsWith("- ");
      Map<String, @Nullable Object> row =
          Values.byName(
              input.sentColumns(),
              Values.parseRow(input.sentColumns(), values.substring(deletes ? 2 : 0)));
      if (deletes && input.kind() == StreamDefinition.Kind.STREAM) {
        throw new ValueException("a stream has no deletes; declare a RELATION");
      } else if (deletes) {
        row.put("_op", "-");
      }
      survive(() -> engine.input(input.name()).send(row));
    }
  }
}
