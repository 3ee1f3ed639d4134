package io.millrace.compiler.state;

import io.millrace.compiler.codegen.Stored;
import io.millrace.compiler.lower.WindowAlgorithms;
import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Distinct;
import io.millrace.compiler.plan.Entries;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Peek;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.Ranking;
import io.millrace.compiler.plan.RowsWindow;
import io.millrace.compiler.plan.Sample;
import io.millrace.compiler.plan.Scan;
import io.millrace.compiler.plan.SetOperation;
import io.millrace.compiler.plan.Sort;
import io.millrace.compiler.plan.ToStream;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Unnest;
import io.millrace.compiler.plan.ValueWindow;
import io.millrace.compiler.plan.Verdict;
import io.millrace.compiler.plan.Watch;
import io.millrace.runtime.program.StreamDefinition;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What each operator's state follows from. An operator that reads a relation can be filled again
 * from that relation's present rows. One that reads a stream cannot, since the stream has passed.
 */
@SuppressWarnings("ReferenceEquality")
final class Dependencies {
  /** The operators, and the complements of the inputs, whose present rows a state follows from. */
  static final class Needs {
    final Set<Integer> present = new LinkedHashSet<>();
    boolean isHistory;
  }

  private final Plan top;
  private final List<Plan> parts;
  private final List<StreamDefinition> inputs;

  /** The operator that gives each part's rows. Any others of that part help it, and come before. */
  private final IdentityHashMap<Plan, Integer> owners = new IdentityHashMap<>();

  /** The parts whose changes become a stream further up, where none may be lost. */
  private final Set<Plan> underStreams = Collections.newSetFromMap(new IdentityHashMap<>());

  Dependencies(Plan top, List<Stored> operators, List<Plan> parts, List<StreamDefinition> inputs) {
    this.top = top;
    this.parts = parts;
    this.inputs = inputs;
    for (int i = 0; i < parts.size(); i++) {
      if (!operators.get(i).kind().isEmpty() && !(parts.get(i) instanceof Watch)) {
        owners.put(parts.get(i), i);
      }
    }
    for (Plan part : top.all()) {
      if (underStreams.contains(part)
          || part instanceof ToStream
          || part instanceof Entries
          || part instanceof Verdict
          || part instanceof Peek
          || (part instanceof Join join && join.isLookup())) {
        underStreams.addAll(part.inputs());
      }
    }
  }

  Needs ofResult() {
    Needs needs = new Needs();
    add(top, needs);
    return needs;
  }

  Needs ofOperator(int index) {
    Plan part = parts.get(index);
    Needs needs = new Needs();
    if (WindowAlgorithms.isInstant(part)
        || (part instanceof Sort sort && comesAtClose(sort.input()))) {
      return needs; // between two instants it holds nothing that can still come out
    }
    for (Plan input :
        part instanceof Join join && join.isLookup() ? List.of(join.right()) : part.inputs()) {
      add(input, needs);
    }
    for (int helper = 0; helper < index && part instanceof Aggregation; helper++) {
      if (parts.get(helper) == part) {
        needs.present.add(helper);
      }
    }
    needs.isHistory |= part instanceof Sample || part instanceof Watch;
    return needs;
  }

  private void add(Plan plan, Needs needs) {
    Integer owner = owners.get(plan);
    if (Traits.grows(plan)) {
      needs.isHistory = true;
    } else if (owner != null) {
      needs.present.add(owner);
    } else if (plan instanceof Scan scan) {
      needs.present.add(
          ~inputs.stream().map(StreamDefinition::name).toList().indexOf(scan.source().name()));
      needs.isHistory |=
          !scan.source().isTimeless() && (inputs.size() > 1 || underStreams.contains(scan));
    } else {
      plan.inputs().forEach(input -> add(input, needs));
    }
  }

  /** Whether a stream's rows are made only as an instant closes. */
  private static boolean comesAtClose(Plan plan) {
    if (plan instanceof Project || plan instanceof Filter || plan instanceof Unnest) {
      return comesAtClose(plan.inputs().get(0));
    }
    return Traits.grows(plan)
        && (plan instanceof Verdict
            || Traits.windowing(plan) != null
            || (plan instanceof ToStream change
                && (change.isWhole() || !Traits.grows(change.input()))));
  }

  /** Some cannot tell the rows of the open instant from the others, which only a stream minds. */
  boolean canReplay(int index) {
    Plan part = parts.get(index);
    if (!Integer.valueOf(index).equals(owners.get(part))) {
      return false;
    } else if (part instanceof RangeWindow window) {
      return window.extent().isBounded();
    } else if (part instanceof RowsWindow window) {
      return window.rowSlide().equals(RowsWindow.EACH_ROW) || !underStreams.contains(part);
    } else if (part instanceof Distinct
        || part instanceof SetOperation
        || part instanceof ValueWindow) {
      return !underStreams.contains(part);
    }
    return part instanceof Ranking
        || (part instanceof Aggregation groups
            && !(groups.algorithm() instanceof Aggregation.Windows));
  }
}
