package io.millrace.compiler.function;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.runtime.function.AggregateFunction;
import io.millrace.runtime.function.ScalarFunction;
import io.millrace.runtime.function.scalar.Arithmetic;
import io.millrace.runtime.function.scalar.ArrayFunctions;
import io.millrace.runtime.function.scalar.BinaryFunctions;
import io.millrace.runtime.function.scalar.CalendarFunctions;
import io.millrace.runtime.function.scalar.DecimalArithmetic;
import io.millrace.runtime.function.scalar.EpochFunctions;
import io.millrace.runtime.function.scalar.JsonFunctions;
import io.millrace.runtime.function.scalar.LikeFunctions;
import io.millrace.runtime.function.scalar.MapFunctions;
import io.millrace.runtime.function.scalar.MathFunctions;
import io.millrace.runtime.function.scalar.RegexFunctions;
import io.millrace.runtime.function.scalar.RoundingFunctions;
import io.millrace.runtime.function.scalar.ScalarLibrary;
import io.millrace.runtime.function.scalar.SubstringFunctions;
import io.millrace.runtime.function.scalar.TextFunctions;
import io.millrace.runtime.function.scalar.TimeArithmetic;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Generates docs/functions.md from the functions' annotations. */
class FunctionListTest {
  private static final Path PAGE = Path.of("../docs/functions.md");
  private static final String COMMAND =
      "mvn test -pl compiler -am -Dtest=FunctionListTest -Dsurefire.failIfNoSpecifiedTests=false -Dregenerate";

  private static final String INTRODUCTION =
      """
      # Functions

      <!-- Generated from the functions' annotations by: %s -->

      `T`, `K` and `V` stand for any type, and `...` for any number of arguments. A function of NULL is NULL, and an
      aggregate skips NULLs, unless its entry says otherwise. Positions in text and arrays count from 1. Regular expressions
      have RE2's syntax, and time patterns that of `java.time`. `CASE`, `CAST`, `COALESCE`, `LAG` and the like are part of
      [the language](language.md).
      """
          .formatted(COMMAND);

  private record Topic(String title, List<Class<?>> owners) {}

  private static final List<Topic> TOPICS =
      List.of(
          new Topic("Arithmetic", List.of(Arithmetic.class, DecimalArithmetic.class)),
          new Topic("Mathematics", List.of(MathFunctions.class, RoundingFunctions.class)),
          new Topic("Text", List.of(TextFunctions.class, SubstringFunctions.class)),
          new Topic("Patterns", List.of(LikeFunctions.class, RegexFunctions.class)),
          new Topic("Bytes and bits", List.of(BinaryFunctions.class)),
          new Topic(
              "Dates and times",
              List.of(CalendarFunctions.class, EpochFunctions.class, TimeArithmetic.class)),
          new Topic("Arrays and maps", List.of(ArrayFunctions.class, MapFunctions.class)),
          new Topic("JSON", List.of(JsonFunctions.class)));

  @Test
  void thePageIsCurrent() throws IOException {
    StringBuilder page = new StringBuilder(INTRODUCTION);
    page.append(
        table("Aggregates", Library.aggregateNames().stream().map(FunctionListTest::aggregate)));
    for (Topic topic : TOPICS) {
      page.append(
          table(
              topic.title(),
              Library.scalarNames().stream()
                  .filter(name -> topic.owners().contains(documented(name).getDeclaringClass()))
                  .map(FunctionListTest::scalar)));
    }
    if (Boolean.getBoolean("regenerate")) {
      Files.writeString(PAGE, page);
    }

    assertThat(Files.readString(PAGE).lines())
        .as("docs/functions.md is stale; regenerate it with: %s", COMMAND)
        .containsExactlyElementsOf(page.toString().lines().toList());
  }

  @Test
  void everyClassOfFunctionsHasATopic() {
    assertThat(TOPICS.stream().<Class<?>>flatMap(topic -> topic.owners().stream()))
        .containsExactlyInAnyOrderElementsOf(ScalarLibrary.CLASSES);
  }

  private static String table(String title, Stream<String> rows) {
    return "\n## " + title + "\n\n| Call | Gives |\n|---|---|\n" + rows.collect(joining());
  }

  /** The overload that describes the function: best, one whose first name this is. */
  private static Method documented(String name) {
    return Library.scalar(name).orElseThrow().signatures().stream()
        .map(Signature::method)
        .filter(method -> !method.getAnnotation(ScalarFunction.class).doc().isEmpty())
        .min(
            Comparator.comparing(
                m -> !m.getAnnotation(ScalarFunction.class).value()[0].equals(name)))
        .orElseThrow(() -> new AssertionError(name + " has no doc"));
  }

  private static String scalar(String name) {
    return row(
        Library.scalar(name).orElseThrow().signatures().stream()
            .map(each -> call(name, arguments(each), each.result())),
        documented(name).getAnnotation(ScalarFunction.class).doc());
  }

  private static String aggregate(String name) {
    List<Accumulators.Offer> offers = Library.aggregate(name).orElseThrow().offers();
    return row(
        offers.stream().map(offer -> call(name, arguments(offer), offer.result().result())),
        offers.stream()
            .map(offer -> offer.result().method().getAnnotation(AggregateFunction.class).doc())
            .filter(doc -> !doc.isEmpty())
            .findFirst()
            .orElseThrow(() -> new AssertionError(name + " has no doc")));
  }

  private static List<String> arguments(Accumulators.Offer offer) {
    List<String> all = arguments(offer.add());
    return all.isEmpty() ? List.of("*") : all.subList(0, all.size() - (offer.isOrdered() ? 1 : 0));
  }

  private static List<String> arguments(Signature signature) {
    Method method = signature.method();
    int skipped = method.getParameterCount() - signature.parameters().size();
    List<String> arguments = new ArrayList<>();
    for (int i = skipped; i < method.getParameterCount(); i++) {
      Slot slot = signature.parameters().get(i - skipped);
      if (slot.passing().isArgument()) {
        String dots = method.getParameters()[i].isVarArgs() ? "..." : "";
        arguments.add(method.getParameters()[i].getName() + " " + slot.pattern() + dots);
      }
    }
    return arguments;
  }

  private static String call(String name, List<String> arguments, Slot result) {
    return "`" + Probe.call(name, arguments) + "` → `" + result.pattern() + "`";
  }

  private static String row(Stream<String> calls, String doc) {
    return Stream.of(calls.distinct().sorted().collect(joining("<br>")), doc)
        .map(cell -> cell.replace("|", "\\|"))
        .collect(joining(" | ", "| ", " |\n"));
  }
}
