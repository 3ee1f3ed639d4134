package io.millrace.compiler.cut;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.millrace.compiler.plan.Inbox;
import io.millrace.compiler.plan.Outbox;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Scan;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Traits;
import io.millrace.runtime.program.StreamDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The plan of one piece of a query, and how its inputs are divided. */
public final class PiecePlan {
  /**
   * What a scan of the piece reads: a stream, or else another piece.
   *
   * @param key null if any shard will do
   */
  public record Input(
      Scan scan,
      @Nullable StreamDefinition stream,
      @Nullable PiecePlan producer,
      @Nullable List<Symbol> key) {}

  private final Fragment top;
  private final Plan plan;
  private final Map<String, Input> inputs = new HashMap<>();
  private final IdentityHashMap<Plan, Fragment> fragments = new IdentityHashMap<>();

  private PiecePlan(Fragment top, List<PiecePlan> pieces) {
    this.top = top;
    plan =
        top.isInOnePlace() || !top.stirs()
            ? top.plan()
            : new Outbox(top.plan(), top.above().watchesFirstOnly());
    for (Fragment part : top.all().toList()) {
      Fragment producer = part.producer();
      if (producer != null) {
        add(((Inbox) part.plan()).input(), null, new PiecePlan(producer, pieces));
      } else {
        fragments.put(part.plan(), part);
        if (part.original() instanceof Scan scan) {
          add((Scan) part.plan(), scan.source(), null);
        }
      }
    }
    pieces.add(this);
  }

  /** The pieces of a physical plan, each after those that it reads. */
  public static List<PiecePlan> cut(Plan query) {
    List<PiecePlan> pieces = new ArrayList<>();
    var _ = new PiecePlan(Cutter.cut(query), pieces);
    return pieces;
  }

  private void add(Scan scan, @Nullable StreamDefinition stream, @Nullable PiecePlan producer) {
    inputs.put(scan.source().name(), new Input(scan, stream, producer, keyOf(scan)));
  }

  /** A row that can leave must find its shard again, even where no operator needs a key. */
  private @Nullable List<Symbol> keyOf(Scan scan) {
    if (top.isInOnePlace()) {
      return null;
    }
    List<Symbol> key =
        top.keys().stream()
            .flatMap(part -> Stream.ofNullable(part.columns().get(scan.source().name())))
            .toList();
    if (top.isKeyed() && !key.isEmpty()) {
      return key;
    }
    return Traits.grows(scan) ? null : scan.outputs().stream().filter(Origins::isScalar).toList();
  }

  public Plan plan() {
    return plan;
  }

  /** Null if it can run as shards. */
  public @Nullable String whyInOnePlace() {
    return top.whyInOnePlace();
  }

  /** Takes the source of one of its scans. */
  public Input input(StreamDefinition source) {
    return requireNonNull(inputs.get(source.name()));
  }

  /** What one of its operators is in the whole plan; null if it serves a cut. */
  public @Nullable Plan originalOf(Plan part) {
    Fragment fragment = fragments.get(part);
    return fragment == null ? null : fragment.original();
  }

  /**
   * For each part of its key, the columns that carry it into an operator; none if it has no key.
   */
  public List<Set<Symbol>> carriersInto(Plan operator) {
    Fragment fragment = fragments.get(operator);
    if (fragment == null || top.isInOnePlace() || !top.isKeyed()) {
      return List.of();
    }
    return top.keys().stream()
        .map(part ->
            fragment.inputs().stream()
                .flatMap(input -> input.keys().stream())
                .filter(part::includes)
                .flatMap(key -> key.carriers().stream())
                .collect(toSet()))
        .toList();
  }
}
