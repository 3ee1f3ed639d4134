package io.millrace.grammar.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What follows a stream in square brackets. */
public sealed interface Window {
  Span span();

  List<Expression> partitionBy();

  /** NOW, RANGE, ROWS and SLIDE. An unbounded window has neither range nor rows. */
  record Sliding(
      Span span,
      List<Expression> partitionBy,
      boolean isNow,
      @Nullable Amount range,
      @Nullable Amount rows,
      @Nullable Amount slide)
      implements Window {}

  record FirstRange(Span span, List<Expression> partitionBy, Amount range) implements Window {}

  record Instants(Span span, List<Expression> partitionBy, Amount count) implements Window {}

  record RangeOn(Span span, List<Expression> partitionBy, Expression range, Expression value)
      implements Window {}

  /** Each row's own duration, counted in the unit if there is one, or its own end, or both. */
  record Lifetimes(
      Span span,
      List<Expression> partitionBy,
      @Nullable Expression duration,
      @Nullable Name unit,
      @Nullable Expression until)
      implements Window {}

  /** Another window, with UNTIL STREAM. */
  record Clipped(Span span, Window window, boolean later, From.Item other, Expression on)
      implements Window {
    @Override
    public List<Expression> partitionBy() {
      return window.partitionBy();
    }
  }

  /** A HOP; a TUMBLE is one that starts as often as it is long. */
  record Hop(
      Span span,
      List<Expression> partitionBy,
      Amount size,
      Amount every,
      @Nullable Amount offset,
      Expression.@Nullable Literal zone,
      boolean includesEmpty)
      implements Window {}

  record Session(Span span, List<Expression> partitionBy, Amount gap) implements Window {}
}
