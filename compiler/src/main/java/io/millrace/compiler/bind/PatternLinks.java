package io.millrace.compiler.bind;

import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Match;
import io.millrace.compiler.plan.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Finds a value that all the rows of a match must share, from equalities such as {@code B.id =
 * A.id}. A row then concerns only the partial matches of its own value, which can be looked up.
 */
final class PatternLinks {
  private final Registers registers;
  private final Set<Integer> first;
  private final Set<Integer> later;
  private final Set<Symbol> row;
  private final List<Match.Variable> variables;

  PatternLinks(
      PatternStates states, List<Match.Variable> variables, Registers registers, List<Symbol> row) {
    this.variables = variables;
    this.registers = registers;
    this.row = Set.copyOf(row);
    first = states.variablesAt(true);
    later = states.variablesAt(false);
  }

  /** The value in a match's first row, then those in other rows; none if there is no such value. */
  List<Expr> find() {
    for (int variable : later) {
      for (Equality equality : equalities(variable)) {
        List<Expr> links =
            isOfFirstRow(equality.earlier) ? linkAll(equality.earlier.value()) : List.of();
        if (!links.isEmpty()) {
          return links;
        }
      }
    }
    return List.of();
  }

  private record Equality(Expr own, Registers.Key earlier) {}

  private List<Equality> equalities(int variable) {
    List<Equality> found = new ArrayList<>();
    for (Expr conjunct : Form.conjuncts(variables.get(variable).test())) {
      for (int side = 0; side < 2 && Form.is(conjunct, Form.Op.EQUAL); side++) {
        Registers.Key earlier = registers.keyOf(conjunct.operands().get(side));
        Expr own = conjunct.operands().get(1 - side);
        if (earlier != null
            && Set.of("first", "last").contains(earlier.kind())
            && isOfRow(own)
            && isOfRow(earlier.value())) {
          found.add(new Equality(own, earlier));
        }
      }
    }
    return found;
  }

  private boolean isOfRow(Expr value) {
    return !value.canFail() && row.containsAll(value.symbols());
  }

  private static boolean has(Registers.Key key, int variable) {
    return (key.variables() >>> variable & 1) != 0;
  }

  private boolean isOfFirstRow(Registers.Key key) {
    boolean isAlwaysFirst =
        key.kind().equals("first")
            && key.offset() == 0
            && first.stream().allMatch(variable -> has(key, variable));
    return isAlwaysFirst || later.stream().noneMatch(variable -> has(key, variable));
  }

  private List<Expr> linkAll(Expr anchor) {
    Map<Integer, Expr> linked = new TreeMap<>();
    for (int known = -1; known < linked.size(); ) {
      known = linked.size();
      for (int variable : later) {
        equalities(variable).stream()
            .filter(equality -> holds(equality.earlier, anchor, linked))
            .findFirst()
            .ifPresent(equality -> linked.putIfAbsent(variable, equality.own));
      }
    }
    return linked.keySet().equals(later)
        ? Stream.concat(Stream.of(anchor), linked.values().stream()).distinct().toList()
        : List.of();
  }

  /** Whether a register is sure to hold the shared value, or else NULL. */
  private boolean holds(Registers.Key key, Expr anchor, Map<Integer, Expr> linked) {
    boolean firstFits =
        key.value().equals(anchor) || first.stream().noneMatch(variable -> has(key, variable));
    return firstFits
        && (isOfFirstRow(key)
            || later.stream()
                .allMatch(
                    variable -> !has(key, variable) || key.value().equals(linked.get(variable))));
  }
}
