package io.millrace.compiler.state;

import io.millrace.api.Column;
import io.millrace.compiler.plan.AggregateCall;
import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Match;
import io.millrace.compiler.plan.Numbering;
import io.millrace.compiler.plan.Peek;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Ranking;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.Scan;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Tap;
import io.millrace.compiler.plan.Unnest;
import io.millrace.runtime.checkpoint.Fingerprint;
import io.millrace.runtime.program.StreamDefinition;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Where the rows of each part of a plan come from. Which rows there are is kept apart from which
 * columns they have, so that state outlives an edit of the columns. What is mixed in here is part
 * of the format of checkpoints.
 */
final class Lineage {
  /**
   * The rows of one part.
   *
   * @param rows covers which rows the part gives
   * @param columns those of its inputs, and its own
   */
  record Origin(Fingerprint rows, Meanings columns) {}

  /** A stream that a hidden query feeds, with the meanings of its first columns. */
  record Derived(Fingerprint rows, List<Fingerprint> columns) {}

  private final Map<String, Derived> derived;
  private final IdentityHashMap<Plan, Origin> known = new IdentityHashMap<>();

  Lineage(Map<String, Derived> derived) {
    this.derived = derived;
  }

  Origin of(Plan plan) {
    Origin origin = known.get(plan);
    if (origin == null) {
      origin =
          plan instanceof Scan scan
              ? scan(scan)
              : plan instanceof Peek peek ? peek(peek) : step(plan);
      known.put(plan, origin);
    }
    return origin;
  }

  private Origin scan(Scan scan) {
    StreamDefinition stream = scan.source();
    Derived fed = derived.get(stream.name());
    Fingerprint rows =
        fed != null
            ? fed.rows
            : Fingerprint.of("scan", stream.name().toLowerCase(Locale.ROOT), stream.fingerprint());
    Meanings columns = new Meanings(rows);
    List<Column> declared = stream.layout().columns();
    for (int i = 0; i < scan.outputs().size(); i++) {
      columns.put(
          scan.outputs().get(i),
          fed != null && i < fed.columns.size()
              ? fed.columns.get(i)
              : Fingerprint.of(
                  declared.get(i).name().toLowerCase(Locale.ROOT), declared.get(i).type()));
    }
    return new Origin(rows, columns);
  }

  /** An OVER adds columns to the rows of its tap, and leaves none out. */
  private Origin peek(Peek peek) {
    Plan tap = peek.frames();
    while (!(tap instanceof Tap)) {
      tap = tap.inputs().get(0);
    }
    Meanings columns = new Meanings(of(tap).rows);
    for (Plan from : List.of(peek.frames(), tap)) {
      from.outputs().forEach(symbol -> columns.put(symbol, of(from).columns.of(symbol)));
    }
    return new Origin(of(tap).rows, columns);
  }

  private Origin step(Plan plan) {
    List<Fingerprint> inputs = new ArrayList<>();
    for (Plan input : plan.inputs()) {
      inputs.add(of(input).rows);
    }
    Fingerprint below = inputs.size() == 1 ? inputs.get(0) : Fingerprint.of(inputs);
    Meanings columns = inherited(plan, below);
    if (plan instanceof Match match) {
      addPast(match, columns);
    } else if (plan instanceof Unnest unnest) {
      columns.put(unnest.element(), columns.all("element", unnest.array(), below));
      columns.put(unnest.position(), columns.all("position", unnest.array(), below));
    }
    List<?> effect = Effects.of(plan);
    Fingerprint rows = effect.isEmpty() ? below : Fingerprint.of(columns.of(effect), below);
    addOwn(plan, rows, columns);
    return new Origin(rows, columns);
  }

  /** A column of a join means its side too, and one of a union what it means in each input. */
  private Meanings inherited(Plan plan, Fingerprint below) {
    Meanings columns = new Meanings(below);
    List<Plan> inputs = plan.inputs();
    for (int i = 0; i < inputs.size() && (i == 0 || plan instanceof Join); i++) {
      for (Symbol symbol : inputs.get(i).outputs()) {
        Fingerprint meaning = of(inputs.get(i)).columns.of(symbol);
        columns.put(
            symbol,
            inputs.size() == 1
                ? meaning
                : plan instanceof Join
                    ? Fingerprint.of(i, meaning)
                    : Fingerprint.of(
                        inputs.stream().map(input -> of(input).columns.of(symbol)).toList()));
      }
    }
    return columns;
  }

  private static void addPast(Match match, Meanings columns) {
    for (Symbol lag : match.lags().keySet()) {
      int distance = 0;
      Symbol source = lag;
      for (; match.lags().containsKey(source); source = match.lags().get(source)) {
        distance++;
      }
      columns.put(lag, columns.all("lag", distance, source));
    }
    columns.addRegisters(match);
  }

  /** The columns that a part makes depend on its rows, so those of two parts are never confused. */
  private static void addOwn(Plan plan, Fingerprint rows, Meanings columns) {
    BiConsumer<String, Symbol> own =
        (name, symbol) -> columns.put(symbol, Fingerprint.of(name, rows));
    if (plan instanceof Project project) {
      columns.assign(project.assignments());
    } else if (plan instanceof Aggregation groups) {
      for (AggregateCall call : groups.calls()) {
        columns.put(
            call.output(),
            columns.all(
                Meanings.routine(call.way().result()),
                call.arguments(),
                call.distinct(),
                call.filter(),
                rows));
      }
      if (groups.algorithm() instanceof Aggregation.Windows windows) {
        own.accept("start", windows.start());
        own.accept("end", windows.end());
      }
      columns.assign(groups.projection());
    } else if (plan instanceof Reporting window) {
      own.accept("start", window.start());
      own.accept("end", window.end());
    } else if (plan instanceof Join join && join.mark() != null) {
      own.accept("mark", join.mark());
    } else if (plan instanceof Ranking top && top.rank() != null) {
      own.accept("rank", top.rank());
    } else if (plan instanceof Numbering numbering) {
      own.accept("number", numbering.number());
    } else if (plan instanceof Match match) {
      match
          .registers()
          .forEach(
              register -> columns.put(register.last(), columns.all("last", register.symbol())));
      own.accept("number", match.marks().number());
      own.accept("serial", match.marks().serial());
      own.accept("variable", match.marks().variable());
      own.accept("last", match.marks().isLast());
      own.accept("excluded", match.marks().isExcluded());
    }
  }
}
