package io.millrace.compiler.cut;

import static java.util.stream.Collectors.toSet;

import io.millrace.api.Type;
import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Inbox;
import io.millrace.compiler.plan.IntervalWindow;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Partial;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.Scan;
import io.millrace.compiler.plan.Sort;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Tap;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Union;
import io.millrace.compiler.plan.Watch;
import io.millrace.runtime.program.Disorder;
import io.millrace.runtime.program.StreamDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Places a plan's operators, from the scans up. An operator joins the piece below it if one of that
 * piece's keys suits it, and otherwise the plan is cut. An operator that has no key runs in one
 * place, and so does all above it; and where a cut would change a result, so does the piece below.
 */
final class Cutter {
  private final Origins origins;
  private int scans;

  private Cutter(Plan query) {
    origins = new Origins(query);
  }

  /** The top of the last piece. */
  static Fragment cut(Plan query) {
    return new Cutter(query).visit(query, Above.NOTHING);
  }

  private Fragment visit(Plan plan, Above above) {
    if (plan instanceof Scan scan) {
      StreamDefinition source = scan.source();
      Scan own = new Scan(source.named(source.name() + "#" + scans++), scan.outputs());
      return new Fragment(own, scan, above, List.of(), null, keysOf(own), false, Ties.KEPT, null);
    }
    List<Fragment> inputs =
        IntStream.range(0, plan.inputs().size())
            .mapToObj(i -> visit(plan.inputs().get(i), above.below(plan, i)))
            .toList();
    String why = Fragment.whyInOnePlace(inputs);
    why = why == null ? Needs.whyAll(plan, above) : why;
    if (why != null) {
      return gathering(plan, above, inputs, why);
    } else if (plan instanceof Union) {
      return union(plan, above, inputs);
    }
    return inputs.size() == 1
        ? unary(plan, above, inputs.get(0))
        : binary(plan, above, inputs.get(0), inputs.get(1));
  }

  private List<Key> keysOf(Scan scan) {
    return scan.outputs().stream()
        .filter(origins::isKey)
        .map(column -> new Key(Map.of(scan.source().name(), column), Set.of(column)))
        .toList();
  }

  private Fragment unary(Plan plan, Above above, Fragment input) {
    List<Symbol> together = Needs.together(plan);
    if (together == null) {
      return Fragment.over(plan, above, List.of(input), input.keys(), false);
    } else if (plan instanceof Aggregation groups
        && together.isEmpty()
        && !Above.isFrames(groups)) {
      return global(groups, above, input);
    }
    List<Symbol> columns = together.stream().filter(origins::isKey).toList();
    if (columns.isEmpty()) {
      return gathering(plan, above, List.of(input), Needs.whyNoKey(plan));
    }
    Fragment divided = dividedBy(input, columns);
    return Fragment.over(plan, above, List.of(divided), divided.keysIn(columns), true);
  }

  private Fragment global(Aggregation groups, Above above, Fragment input) {
    String why = Needs.whyOnePhase(groups);
    if (why == null && origins.hasNumbers(input.plan().outputs())) {
      why = "its result depends on the order of the rows";
    }
    why = why == null ? above.whyNoCut() : why;
    if (why != null) {
      return gathering(groups, above, List.of(input), Needs.whyNoKey(groups) + ", and " + why);
    }
    Plan first = new Partial(groups, new Symbol(-1, "accumulators", Type.VARBINARY, false));
    Fragment partials =
        receiving(Fragment.over(first, input.above(), List.of(input), input.keys(), false));
    return Fragment.over(groups, above, List.of(partials), List.of(), false)
        .inOnePlace("it merges the shards' parts of an aggregate that has no GROUP BY");
  }

  /** A join, an INTERSECT or an EXCEPT. */
  private Fragment binary(Plan plan, Above above, Fragment leftInput, Fragment rightInput) {
    List<Join.Key> pairs = equalities(plan);
    if (pairs.isEmpty()) {
      return gathering(plan, above, List.of(leftInput, rightInput), Needs.whyNoKey(plan));
    }
    List<Join.Key> suitingRight =
        pairs.stream().filter(pair -> rightInput.carries(pair.right())).toList();
    Fragment left =
        dividedBy(
            leftInput,
            (suitingRight.isEmpty() ? pairs : suitingRight).stream().map(Join.Key::left).toList());
    Fragment right =
        left.isInOnePlace()
            ? rightInput
            : dividedBy(
                rightInput,
                pairs.stream()
                    .filter(pair -> left.carries(pair.left()))
                    .map(Join.Key::right)
                    .toList());
    String why = Fragment.whyInOnePlace(List.of(left, right));
    if (why != null) {
      return gathering(plan, above, List.of(left, right), why);
    }
    List<Key> keys = new ArrayList<>();
    for (Join.Key pair : pairs) {
      if (left.carries(pair.left()) && right.carries(pair.right())) {
        keys.add(
            joined(
                plan,
                left.keysIn(Set.of(pair.left())).get(0),
                right.keysIn(Set.of(pair.right())).get(0)));
      }
    }
    return Fragment.over(plan, above, List.of(left, right), keys, true);
  }

  private List<Join.Key> equalities(Plan plan) {
    Stream<Join.Key> all =
        plan instanceof Join join
            ? join.keys().stream()
            : plan.outputs().stream().map(column -> new Join.Key(column, column, true));
    return all.filter(pair ->
            origins.isKey(pair.left())
                && origins.isKey(pair.right())
                && pair.left().type().equals(pair.right().type()))
        .toList();
  }

  /** A column that can be padded with NULL no longer tells a row's shard. */
  private static Key joined(Plan plan, Key left, Key right) {
    if (!(plan instanceof Join join)) {
      return left.and(
          right, left.carriers().stream().filter(right.carriers()::contains).collect(toSet()));
    }
    Stream<Symbol> lefts = join.keepsUnmatchedRight() ? Stream.empty() : left.carriers().stream();
    Stream<Symbol> rights =
        join.keepsUnmatchedLeft() || !join.givesPairs()
            ? Stream.empty()
            : right.carriers().stream();
    return left.and(right, Stream.concat(lefts, rights).collect(toSet()));
  }

  /** Branches with no key in common each keep one of their own, which no column then carries. */
  private static Fragment union(Plan plan, Above above, List<Fragment> branches) {
    List<Key> keys = new ArrayList<>();
    for (Symbol column : plan.outputs()) {
      if (branches.stream().allMatch(branch -> branch.carries(column))) {
        keys.add(
            merged(
                branches.stream().map(branch -> branch.keysIn(Set.of(column)).get(0)),
                Set.of(column)));
      }
    }
    if (keys.isEmpty()) {
      keys.add(
          merged(
              branches.stream().filter(Fragment::isKeyed).map(branch -> branch.keys().get(0)),
              Set.of()));
    }
    return Fragment.over(plan, above, branches, keys, false);
  }

  private static Key merged(Stream<Key> keys, Set<Symbol> carriers) {
    return keys.reduce(new Key(Map.of(), carriers), (all, next) -> all.and(next, carriers));
  }

  /** An operator in one place. Inputs that need no key are not worth a cut. */
  private Fragment gathering(Plan plan, Above above, List<Fragment> inputs, String why) {
    List<Fragment> gathered =
        inputs.stream()
            .map(input -> input.isKeyed() && !input.isInOnePlace() ? cut(input, List.of()) : input)
            .toList();
    return Fragment.over(plan, above, gathered, List.of(), false).inOnePlace(why);
  }

  /** The same rows, with a key in one of these columns, or else in one place. */
  private Fragment dividedBy(Fragment rows, List<Symbol> columns) {
    return rows.keysIn(columns).isEmpty() ? cut(rows, columns) : rows;
  }

  /** Takes no columns for a cut into one place. */
  private Fragment cut(Fragment rows, List<Symbol> columns) {
    if (belongsAboveCut(rows.plan())) {
      Fragment input = rows.inputs().get(0);
      Map<Symbol, Expr> values = Origins.valuesOf(rows.plan());
      List<Symbol> below =
          columns.stream()
              .flatMap(column ->
                  values.get(column) instanceof Expr.Ref ref
                      ? Stream.of(ref.symbol())
                      : Stream.empty())
              .filter(input.plan().outputs()::contains)
              .toList();
      if (columns.isEmpty() || !below.isEmpty()) {
        Fragment lower = cut(input, below);
        return Fragment.over(rows.original(), rows.above(), List.of(lower), lower.keys(), false);
      }
    }
    String why = whyNoCut(rows);
    return why == null ? receiving(rows) : rows.inOnePlace(why);
  }

  /**
   * A window would send each row twice. What holds, sorts or numbers rows does it for the operator
   * above, and a tap is part of it.
   */
  private static boolean belongsAboveCut(Plan plan) {
    if (plan instanceof Project || plan instanceof Filter) {
      return plan.expressions().stream().anyMatch(expr -> expr.contains(Form.SEQUENCE::equals))
          || belongsAboveCut(plan.inputs().get(0));
    }
    return plan instanceof RangeWindow
        || plan instanceof IntervalWindow
        || (plan instanceof Reporting window && window.windowing() instanceof Reporting.Hop)
        || plan instanceof Watch
        || plan instanceof Sort
        || plan instanceof Tap;
  }

  private @Nullable String whyNoCut(Fragment rows) {
    boolean losesOrder =
        (rows.above().needsOrder() && rows.ties() == Ties.LOST)
            || origins.hasNumbers(rows.plan().outputs());
    return losesOrder
        ? "the key changes after "
            + rows.original().describe()
            + ", where the order of an instant's rows matters"
        : rows.above().whyNoCut();
  }

  /** The start of a new piece, which reads this one. */
  private Fragment receiving(Fragment producer) {
    Plan rows = producer.plan();
    StreamDefinition source =
        new StreamDefinition(
            "#" + scans++,
            Traits.grows(rows) ? StreamDefinition.Kind.STREAM : StreamDefinition.Kind.RELATION,
            List.of(),
            StreamDefinition.Timing.EVENT,
            -1,
            null,
            null,
            Disorder.DEFAULT,
            0,
            null);
    Scan scan = new Scan(source, rows.outputs());
    Inbox inbox = new Inbox(scan, rows, producer.stirs());
    return new Fragment(
        inbox,
        inbox,
        producer.above(),
        List.of(),
        producer,
        keysOf(scan),
        false,
        producer.ties().afterCut(),
        null);
  }
}
