package io.millrace.compiler.plan;

import java.util.List;

/**
 * Numbers a relation's rows as they enter. A row leaves with its number; of equal rows, the oldest.
 */
public record Numbering(Plan input, Symbol number) implements Plan.Unary {
  @Override
  public Plan withInput(Plan other) {
    return new Numbering(other, number);
  }

  @Override
  public List<Symbol> outputs() {
    return Symbols.concat(input.outputs(), List.of(number));
  }
}
