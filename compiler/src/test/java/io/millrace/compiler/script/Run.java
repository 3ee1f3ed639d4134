package io.millrace.compiler.script;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.Column;
import io.millrace.api.CompileException;
import io.millrace.api.DeploymentException;
import io.millrace.api.Diagnostic;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One run of a case, on an engine of its own. A case that fails throws AssertionError. */
final class Run {
  private final List<String> lines;
  private final List<String> problems = new ArrayList<>();
  private boolean hasEnded;

  private Run(List<String> lines) {
    this.lines = lines;
  }

  static void check(Script.Case test, Function<String, Program> compiler) {
    new Run(test.lines()).check(compiler);
  }

  private void check(Function<String, Program> compiler) {
    assertThat(marked("< ").size() + marked("! ").size()).as("expectations").isPositive();
    String statements =
        lines.stream().filter(line -> !line.matches("[<>!] .*")).collect(joining("\n"));
    EngineOptions options =
        new EngineOptions()
            .onRejection(rejected -> problems.add(lowerCase(rejected.reason()) + " " + rejected));
    try (Engine engine = Millrace.newEngine(options)) {
      Program program = compiler.apply(statements);
      program.warnings().forEach(this::note);
      play(engine, program, new Results(engine.deploy(program, parameters()).queries()));
    } catch (CompileException e) {
      e.diagnostics().forEach(this::note);
    } catch (DeploymentException e) {
      problems.add("refused " + e.getMessage());
    }
    checkProblems();
  }

  private List<String> marked(String mark) {
    return lines.stream()
        .filter(line -> line.startsWith(mark))
        .map(line -> line.substring(mark.length()).strip())
        .toList();
  }

  private Bindings parameters() {
    Bindings bindings = new Bindings();
    for (String line : marked("> :")) {
      String[] sides = line.split(" = ", 2);
      bindings.parameter(sides[0], sides[1]);
    }
    return bindings;
  }

  private void play(Engine engine, Program program, Results results) {
    List<String> expected = new ArrayList<>();
    for (String line : lines) {
      if (line.startsWith("< ")) {
        expected.add(line.substring(2).strip());
      } else if (line.startsWith("> ") && !line.startsWith("> :")) {
        if (!expected.isEmpty()) {
          results.check(expected);
          expected.clear();
        }
        step(engine, program, line.substring(2).strip());
      }
    }
    if (!hasEnded) {
      engine.endInput(Ending.AT_LAST_ROW);
    }
    results.check(expected);
  }

  private void step(Engine engine, Program program, String step) {
    String[] words = step.split(" +", 2);
    switch (words[0]) {
      case "DRAIN" -> {
        engine.endInput(Ending.DRAIN);
        hasEnded = true;
      }
      case "ADVANCE" -> {
        String[] target = words[1].split(" TO ", 2);
        engine.input(target[0]).advanceTo(Values.parseTime(target[1]));
      }
      default -> send(engine, program, words[0], words[1]);
    }
  }

  private static void send(Engine engine, Program program, String input, String text) {
    List<Column> columns =
        program.streams().stream()
            .filter(stream -> stream.name().equals(input))
            .findAny()
            .orElseThrow()
            .columns();
    for (String values : text.split(" ; ", -1)) {
      boolean deletes = values.startsWith("- ");
      Map<String, @Nullable Object> row =
          Values.byName(columns, Values.parseRow(columns, values.substring(deletes ? 2 : 0)));
      if (deletes) {
        row.put("_op", "-");
      }
      engine.input(input).send(row);
    }
  }

  private void note(Diagnostic found) {
    int[] line = found.sourceLine().codePoints().toArray();
    int start = Math.min(found.column() - 1, line.length);
    String place = new String(line, start, Math.min(found.length(), line.length - start));
    problems.add(lowerCase(found.severity()) + " [" + place + "] " + found.message());
  }

  private void checkProblems() {
    List<String> expected = marked("! ");
    if (expected.stream().noneMatch(line -> line.startsWith("warning"))) {
      problems.removeIf(problem -> problem.startsWith("warning"));
    }
    assertThat(problems).hasSameSizeAs(expected);
    for (int i = 0; i < expected.size(); i++) {
      String pattern = Pattern.quote(expected.get(i) + "...").replace("...", "\\E.*\\Q");
      assertThat(problems.get(i)).matches(pattern).doesNotContain("internal error", "\tat ");
    }
  }

  private static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
