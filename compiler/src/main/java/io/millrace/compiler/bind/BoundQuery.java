package io.millrace.compiler.bind;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import io.millrace.api.Column;
import io.millrace.api.Endpoint;
import io.millrace.compiler.plan.Begin;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Sort;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import io.millrace.compiler.plan.ToStream;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Verdict;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.operator.Emit;
import io.millrace.runtime.program.QueryDefinition.Ordering;
import io.millrace.runtime.program.StreamDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One query's logical plan.
 *
 * @param outputs the symbol of each column
 * @param order the part of its ORDER BY that its columns show
 */
public record BoundQuery(
    String name,
    Span span,
    Plan plan,
    List<Symbol> outputs,
    List<Column> columns,
    List<Ordering> order,
    Emit emit,
    @Nullable Endpoint into,
    Symbols symbols) {
  /** What outputs add to each row. */
  private static final List<String> RESERVED = List.of("_time", "_op", "_query");

  static BoundQuery of(
      String name,
      Span span,
      Relation relation,
      Emit emit,
      @Nullable Endpoint into,
      Symbols symbols) {
    Plan plan = Begin.of(relation.sorted().plan());
    checkOneKindOfTime(plan, span);
    if (emit != Emit.FINAL && !hasEarlyWindows(plan)) {
      checkEarly(plan, emit, span);
      plan = early(plan);
    }
    List<Symbol> outputs = relation.symbols();
    List<Ordering> order =
        relation.order().stream()
            .takeWhile(key -> outputs.contains(key.symbol()))
            .map(key ->
                new Ordering(outputs.indexOf(key.symbol()), key.descending(), key.nullsFirst()))
            .toList();
    return new BoundQuery(
        name, span, plan, outputs, columns(relation.fields()), order, emit, into, symbols);
  }

  public boolean isChangelog() {
    return emit != Emit.FINAL || !Traits.grows(plan);
  }

  /** Whether its final results are a relation. */
  public boolean isRelation() {
    return !Traits.grows(plan)
        && !hasEarlyWindows(plan)
        && plan.all().stream().noneMatch(part -> part instanceof ToStream root && root.isEarly());
  }

  private static boolean hasEarlyWindows(Plan plan) {
    return plan.all().stream()
        .anyMatch(part -> part instanceof Verdict verdict && !verdict.isFinal());
  }

  private static void checkEarly(Plan plan, Emit emit, Span span) {
    List<StreamDefinition> timed =
        Traits.sources(plan).stream().filter(source -> !source.isTimeless()).toList();
    if (emit == Emit.ON_TIME) {
      throw new TextException(
          span,
          "EMIT ON TIME follows a SELECT over TUMBLE, HOP or SESSION, with no stream operator around it");
    } else if (timed.size() > 1
        || timed.stream().anyMatch(source -> requireNonNullElse(source.lateness(), 0L) > 0)) {
      throw new TextException(
          span,
          "EMIT EARLY needs a SELECT over TUMBLE, HOP or SESSION, or else a single stream with no LATENESS");
    }
  }

  /** Which row of a key DIFFERENCE USING gives is known only once the instant is complete. */
  private static Plan early(Plan plan) {
    if (plan instanceof ToStream root && root.differenceUsing().isEmpty()) {
      return new ToStream(root.input(), root.operator(), List.of(), true);
    }
    return plan instanceof Sort || (plan instanceof Project project && project.isNarrowing())
        ? plan.mapInputs(BoundQuery::early)
        : plan;
  }

  /** A name that is taken gets a number: n, n_2. */
  private static List<Column> columns(List<Field> fields) {
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    taken.addAll(RESERVED);
    Set<String> written = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    fields.forEach(field -> written.add(field.name()));
    List<Column> columns = new ArrayList<>();
    for (Field field : fields) {
      String name = field.name();
      for (int number = 2;
          taken.contains(name) || (number > 2 && written.contains(name));
          number++) {
        name = field.name() + "_" + number;
      }
      taken.add(name);
      columns.add(new Column(name, field.symbol().type(), field.symbol().nullable()));
    }
    return columns;
  }

  private static void checkOneKindOfTime(Plan plan, Span span) {
    Map<Boolean, List<StreamDefinition>> byKind =
        Traits.sources(plan).stream()
            .filter(source -> !source.isTimeless())
            .collect(groupingBy(source -> source.timing() == StreamDefinition.Timing.EVENT));
    List<StreamDefinition> event = byKind.get(true);
    List<StreamDefinition> processing = byKind.get(false);
    if (event != null && processing != null) {
      throw new TextException(
          span,
          "one query cannot mix event time (%s) and processing time (%s); give both a TIME BY column, or neither"
              .formatted(event.get(0).name(), processing.get(0).name()));
    }
  }
}
