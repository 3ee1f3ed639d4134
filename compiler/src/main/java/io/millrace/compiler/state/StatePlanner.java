package io.millrace.compiler.state;

import io.millrace.compiler.bind.BoundQuery;
import io.millrace.compiler.bind.Derivations;
import io.millrace.compiler.codegen.StageGenerator;
import io.millrace.compiler.codegen.Stored;
import io.millrace.compiler.lower.PhysicalQuery;
import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Watch;
import io.millrace.runtime.checkpoint.Fingerprint;
import io.millrace.runtime.checkpoint.StoredRow;
import io.millrace.runtime.operator.Emit;
import io.millrace.runtime.program.Derivation;
import io.millrace.runtime.program.StatePlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Describes the state of a program's queries. Hidden ones come first, as they are compiled. */
public final class StatePlanner {
  private final IdentityHashMap<BoundQuery, Derivations.Bound> feeders = new IdentityHashMap<>();
  private final Map<String, Lineage.Derived> derived = new HashMap<>();

  public StatePlanner(List<Derivations.Bound> derivations) {
    for (Derivations.Bound derivation : derivations) {
      if (derivation.kind() != Derivation.Kind.TIME) {
        feeders.put(derivation.query(), derivation);
      }
    }
  }

  /** Takes the query's own part of the plan for each operator, since the code may be shared. */
  public StatePlan plan(PhysicalQuery query, StageGenerator.Generated generated, List<Plan> parts) {
    Lineage lineage = new Lineage(derived);
    List<Stored> operators = generated.operators();
    Dependencies dependencies =
        new Dependencies(query.plan(), operators, parts, generated.inputs());
    List<StatePlan.Part> planned = new ArrayList<>();
    String unsavable = null;
    for (int i = 0; i < operators.size(); i++) {
      planned.add(
          operator(
              operators.get(i),
              parts.get(i),
              lineage,
              dependencies.ofOperator(i),
              dependencies.canReplay(i)));
      unsavable = unsavable == null ? operators.get(i).unsavable() : unsavable;
    }
    return new StatePlan(planned, result(query, lineage.of(query.plan()), dependencies), unsavable);
  }

  private static StatePlan.Part operator(
      Stored stored, Plan part, Lineage lineage, Dependencies.Needs needs, boolean canReplay) {
    Meanings columns = lineage.of(part).columns();
    List<StoredRow> rows = new ArrayList<>();
    stored.rows.forEach((role, fields) ->
        rows.add(
            new StoredRow(
                role,
                fields.stream()
                    .map(field -> field.place().knownAs(columns.of(field.meaning())))
                    .toList())));
    Fingerprint fingerprint =
        columns.all(
            stored.kind(),
            lineage.of(part).rows(),
            stored.detail(),
            part instanceof Watch watch ? watch.extent() : null);
    Fingerprint revision =
        part instanceof Aggregation groups
            ? columns.all(groups.having(), Effects.failing(groups.projection().values().stream()))
            : Fingerprint.NONE;
    return new StatePlan.Part(
        stored.kind(),
        fingerprint,
        revision,
        rows,
        List.copyOf(needs.present),
        needs.isHistory,
        canReplay);
  }

  /** Early results of a stream pile up, so what their readers hold is not known. */
  private StatePlan.Part result(
      PhysicalQuery query, Lineage.Origin origin, Dependencies dependencies) {
    BoundQuery bound = query.bound();
    List<Fingerprint> columns = bound.outputs().stream().map(origin.columns()::of).toList();
    Derivations.Bound feeder = feeders.get(bound);
    if (feeder != null) {
      Fingerprint time = columns.get(feeder.stream().timeColumn());
      derived.put(
          feeder.stream().name(),
          new Lineage.Derived(Fingerprint.of(feeder.kind(), origin.rows(), time), columns));
    }
    Dependencies.Needs needs =
        bound.isChangelog() ? dependencies.ofResult() : new Dependencies.Needs();
    boolean isHistory =
        needs.isHistory
            || (bound.isChangelog() && (!bound.isRelation() || bound.emit() != Emit.FINAL));
    return new StatePlan.Part(
        "result",
        Fingerprint.of(origin.rows(), columns),
        Fingerprint.NONE,
        List.of(),
        List.copyOf(needs.present),
        isHistory,
        false);
  }
}
