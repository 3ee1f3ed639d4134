package io.millrace.compiler.plan;

import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/** Gives each row new columns, in the order of the map. */
public record Project(Plan input, Map<Symbol, Expr> assignments) implements Plan.Unary {
  /** Keeps these columns alone. */
  public static Plan of(Plan input, Collection<Symbol> kept) {
    Map<Symbol, Expr> assignments = identity(kept);
    return assignments.keySet().equals(new HashSet<>(input.outputs()))
        ? input
        : new Project(input, assignments);
  }

  /** Keeps every column, and adds some. */
  public static Plan extend(Plan input, Map<Symbol, Expr> added) {
    if (added.isEmpty()) {
      return input;
    }
    Map<Symbol, Expr> assignments = identity(input.outputs());
    assignments.putAll(added);
    return new Project(input, assignments);
  }

  public static Map<Symbol, Expr> identity(Collection<Symbol> symbols) {
    Map<Symbol, Expr> assignments = new LinkedHashMap<>();
    symbols.forEach(symbol -> assignments.put(symbol, symbol.ref()));
    return assignments;
  }

  /** Whether each of these symbols is the value of some column. */
  public static boolean keepsAll(Map<Symbol, Expr> assignments, Collection<Symbol> symbols) {
    Set<Expr> kept = assignments.values().stream().filter(Expr::isTrivial).collect(toSet());
    return symbols.stream().map(Symbol::ref).allMatch(kept::contains);
  }

  public static String describe(Map<Symbol, Expr> assignments) {
    StringJoiner text = new StringJoiner(", ");
    assignments.forEach((symbol, value) ->
        text.add(value.toString().equals(symbol.name()) ? symbol.name() : value + " AS " + symbol));
    return text.toString();
  }

  /** Whether it does no more than leave columns out. */
  public boolean isNarrowing() {
    return assignments.equals(identity(assignments.keySet()));
  }

  public boolean isIdentity() {
    return assignments.equals(identity(input.outputs()));
  }

  public boolean canFail() {
    return assignments.values().stream().anyMatch(Expr::canFail);
  }

  @Override
  public Plan withInput(Plan other) {
    return new Project(other, assignments);
  }

  @Override
  public List<Symbol> outputs() {
    return List.copyOf(assignments.keySet());
  }

  @Override
  public List<Expr> expressions() {
    return List.copyOf(assignments.values());
  }

  @Override
  public Project mapExpressions(UnaryOperator<Expr> change) {
    Map<Symbol, Expr> changed = new LinkedHashMap<>();
    assignments.forEach((symbol, value) -> changed.put(symbol, change.apply(value)));
    return new Project(input, changed);
  }

  @Override
  public String describe() {
    return ("Project " + describe(assignments)).strip();
  }
}
