package io.millrace.compiler.plan;

import io.millrace.runtime.pattern.Rules;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * MATCH_RECOGNIZE, without its measures: gives the registers of each match, or of each of its rows.
 *
 * @param states as {@link io.millrace.runtime.pattern.Automaton} takes them
 * @param span that of WITHIN or DURATION
 * @param lags each is the value that another column, or another lag, had a row earlier
 * @param links if there are any, a match is kept under the value of the first in its first row, and
 *     a row is shown only to the matches that are kept under the value of one of them
 */
public record Match(
    Plan input,
    List<Symbol> partition,
    String pattern,
    List<List<Integer>> states,
    Rules rules,
    Expr span,
    Map<Symbol, Symbol> lags,
    List<Register> registers,
    List<Variable> variables,
    List<Symbol> links,
    Marks marks)
    implements Plan.Unary {
  /**
   * What a thread remembers. It starts as NULL, or as 0 if it cannot be NULL.
   *
   * @param last its value in the whole match, while a row of the match has its value so far
   */
  public record Register(Symbol symbol, Symbol last) {}

  /**
   * A variable of the pattern.
   *
   * @param admits what the row alone must meet, which cannot fail
   * @param updates the registers that change if the row is matched to it, all at once
   * @param test what must hold once they have
   */
  public record Variable(String name, Expr admits, Map<Symbol, Expr> updates, Expr test) {
    public Stream<Expr> expressions() {
      return Stream.concat(Stream.of(admits, test), updates.values().stream());
    }

    @Override
    public String toString() {
      return name + " AS " + Form.and(List.of(admits, test));
    }
  }

  /** The columns for the fields of {@link io.millrace.runtime.pattern.Emission}. */
  public record Marks(
      Symbol number, Symbol serial, Symbol variable, Symbol isLast, Symbol isExcluded) {}

  public boolean givesRows() {
    return rules.output() != Rules.Output.SUMMARY;
  }

  /** The columns of the row in hand. */
  public List<Symbol> row() {
    return Symbols.concat(input.outputs(), lags.keySet());
  }

  /** The registers on which it can depend whether a thread goes on. */
  public List<Symbol> tested() {
    Set<Symbol> read = new HashSet<>();
    variables.forEach(variable -> variable.test.addSymbols(read));
    for (int known = -1; known < read.size(); ) {
      known = read.size();
      for (Variable variable : variables) {
        variable.updates.forEach(
            (register, value) -> read.addAll(read.contains(register) ? value.symbols() : Set.of()));
      }
    }
    return registers.stream().map(Register::symbol).filter(read::contains).toList();
  }

  @Override
  public Plan withInput(Plan other) {
    return new Match(
        other, partition, pattern, states, rules, span, lags, registers, variables, links, marks);
  }

  @Override
  public List<Symbol> outputs() {
    List<Symbol> outputs = new ArrayList<>(givesRows() ? row() : partition);
    registers.forEach(register -> outputs.addAll(List.of(register.symbol, register.last)));
    outputs.addAll(
        List.of(marks.number, marks.serial, marks.variable, marks.isLast, marks.isExcluded));
    return outputs;
  }

  @Override
  public List<Symbol> reads() {
    Set<Symbol> read =
        new HashSet<>(Symbols.concat(partition, Symbols.concat(links, lags.values())));
    variables.stream().flatMap(Variable::expressions).forEach(expr -> expr.addSymbols(read));
    return input.outputs().stream().filter(read::contains).toList();
  }

  @Override
  public String describe() {
    return ("Match (" + pattern + ")")
        + (rules.limit() == Rules.Limit.NONE ? "" : " " + words(rules.limit()) + " " + span)
        + (rules.skipsRows() ? " SKIP UNMATCHED ROWS" : "")
        + (" AFTER MATCH SKIP " + words(rules.skip()))
        + Clauses.of("PARTITION BY", partition)
        + Clauses.of("INDEX", links)
        + Clauses.of("DEFINE", variables);
  }

  private static String words(Enum<?> constant) {
    return constant.name().replace('_', ' ');
  }
}
