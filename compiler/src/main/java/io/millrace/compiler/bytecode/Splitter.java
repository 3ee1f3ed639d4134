package io.millrace.compiler.bytecode;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Cuts a long method into pieces that the JIT accepts: HotSpot compiles none above 8,000 bytes.
 * Locals that pieces share become fields, which is safe since generated code is never re-entered.
 */
final class Splitter {
  private static final int MAX_BYTES = 6000;

  /** A method that was split off. */
  record Piece(Step.Delegate call, List<Step> body) {}

  final List<Piece> pieces = new ArrayList<>();
  final List<Step> body;

  private final String name;

  Splitter(String name, List<Step> steps) {
    this.name = name;
    body = fit(steps, MAX_BYTES);
  }

  private List<Step> fit(List<Step> steps, int room) {
    if (Step.size(steps) <= room) {
      return steps;
    }
    List<Step> fitted = new ArrayList<>();
    for (Step step : steps) {
      if (step.size() > MAX_BYTES) {
        for (List<Step> inner : step.bodies()) {
          List<Step> shorter = List.copyOf(fit(inner, MAX_BYTES / 2));
          inner.clear();
          inner.addAll(shorter);
        }
      }
      fitted.add(step);
    }
    while (Step.size(fitted) > room) {
      fitted = pack(fitted);
    }
    return fitted;
  }

  private List<Step> pack(List<Step> steps) {
    List<Step> calls = new ArrayList<>();
    for (int from = 0, to = 0; from < steps.size(); from = to) {
      int size = steps.get(to++).size();
      while (to < steps.size() && size + steps.get(to).size() <= MAX_BYTES) {
        size += steps.get(to++).size();
      }
      List<Step> run = steps.subList(from, to);
      Set<Code.Exit> exits = new LinkedHashSet<>();
      collectExits(run, exits);
      Step.Delegate call = new Step.Delegate(name + "$" + pieces.size(), List.copyOf(exits));
      pieces.add(new Piece(call, run));
      calls.add(call);
    }
    return calls;
  }

  /** The exits that the steps take of blocks outside them. */
  private static void collectExits(List<Step> steps, Set<Code.Exit> exits) {
    for (Step step : steps) {
      step.bodies().forEach(inner -> collectExits(inner, exits));
      if (step instanceof Step.Leave leave) {
        exits.add(leave.exit());
      } else if (step instanceof Step.Delegate call) {
        exits.addAll(call.exits());
      } else if (step instanceof Step.Block block) {
        exits.remove(block.exit());
      }
    }
  }

  /** The locals of more than one method. The first method has these besides those of its body. */
  Set<Variable> shared(List<? extends Term> ofSignature) {
    Set<Variable> seen = new HashSet<>();
    ofSignature.forEach(term -> collect(term, seen));
    collect(body, seen);
    Set<Variable> shared = new LinkedHashSet<>();
    for (Piece piece : pieces) {
      Set<Variable> own = new LinkedHashSet<>();
      collect(piece.body(), own);
      own.stream().filter(variable -> !seen.add(variable)).forEach(shared::add);
    }
    return shared;
  }

  private static void collect(List<Step> steps, Set<Variable> locals) {
    for (Step step : steps) {
      step.terms().forEach(term -> collect(term, locals));
      step.bodies().forEach(inner -> collect(inner, locals));
    }
  }

  private static void collect(Term term, Set<Variable> locals) {
    if (term instanceof Variable variable && variable.fieldName == null) {
      locals.add(variable);
    }
    term.operands.forEach(operand -> collect(operand, locals));
  }
}
