package io.millrace.grammar.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scalar expression. Operators, and functions with a syntax of their own, are calls. */
public sealed interface Expression {
  Span span();

  /** The text of a string is without its quotes. */
  record Literal(Span span, Kind kind, String text) implements Expression {
    public enum Kind {
      NULL,
      BOOLEAN,
      NUMBER,
      STRING,
      BINARY
    }
  }

  record Interval(Span span, Amount amount) implements Expression {}

  record Parameter(Span span, String name) implements Expression {}

  record Identifier(Span span, Name name) implements Expression {}

  /** A column of a FROM item, or a field of a ROW. */
  record Field(Span span, Expression base, Name name) implements Expression {}

  /** COUNT(*) has no arguments, and COUNT(A.*) has the variable as its one. */
  record Call(Span span, Name name, List<Expression> arguments, Modifiers modifiers)
      implements Expression {}

  /** What only an aggregate, or a function with OVER, can have. */
  record Modifiers(
      boolean star,
      boolean distinct,
      List<SortItem> orderBy,
      boolean withinGroup,
      @Nullable Expression filter,
      @Nullable Over over) {
    public static final Modifiers NONE = new Modifiers(false, false, List.of(), false, null, null);
  }

  /** Either names a window of the WINDOW clause, or spells one out. */
  record Over(
      Span span,
      @Nullable Name name,
      List<Expression> partitionBy,
      List<SortItem> orderBy,
      @Nullable Frame frame) {}

  /** Ends at the current row. It is unbounded if nothing is said to precede. */
  record Frame(boolean countsRows, @Nullable Amount preceding) {}

  record Case(
      Span span,
      @Nullable Expression operand,
      List<Expression> conditions,
      List<Expression> results,
      @Nullable Expression otherwise)
      implements Expression {}

  record Cast(Span span, Expression value, TypeName type, boolean orNull) implements Expression {}

  record Subquery(Span span, QueryExpression query) implements Expression {}

  record Exists(Span span, QueryExpression query) implements Expression {}

  /** {@code value operator ANY (query)}, or ALL; IN is = ANY. */
  record Quantified(
      Span span, Expression value, String operator, boolean all, QueryExpression query)
      implements Expression {}
}
