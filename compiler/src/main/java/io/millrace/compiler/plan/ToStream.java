package io.millrace.compiler.plan;

import io.millrace.grammar.tree.QueryExpression.StreamOperator;
import java.util.List;

/** Turns a relation into a stream, or else into early results, which can be retracted. */
public record ToStream(
    Plan input, StreamOperator operator, List<Symbol> differenceUsing, boolean isEarly)
    implements Plan.Unary {
  public ToStream(Plan input, StreamOperator operator, List<Symbol> differenceUsing) {
    this(input, operator, differenceUsing, false);
  }

  /** Whether it gives the whole relation, and not its changes. */
  public boolean isWhole() {
    return operator == StreamOperator.RSTREAM || operator == StreamOperator.AT_END;
  }

  @Override
  public Plan withInput(Plan other) {
    return new ToStream(other, operator, differenceUsing, isEarly);
  }

  @Override
  public String describe() {
    return (operator == StreamOperator.AT_END ? "EMIT AT END" : operator)
        + Clauses.of("DIFFERENCE USING", differenceUsing)
        + (isEarly ? " EMIT EARLY" : "");
  }
}
