package io.millrace.compiler.bind;

import io.millrace.api.Column;
import io.millrace.api.Type;
import io.millrace.compiler.plan.Expr;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.TextException;
import java.util.Locale;

/**
 * The limits on what a query means. Views, functions and aliases are expanded where they are used,
 * so a short text can mean a huge plan.
 */
final class Budget {
  static final int MAX_COLUMNS = 5_000;

  private static final int MAX_SOURCES = 500;
  private static final int MAX_LEVELS = 50;
  private static final int MAX_TERMS = 100_000;
  private static final int MAX_TERMS_OF_TEXT = 5_000_000;

  /** What the queries of a text share. Once a limit is passed, no further one is bound. */
  static final class Total {
    private int terms;
    private boolean isSpent;

    boolean isSpent() {
      return isSpent;
    }
  }

  private final Total total;
  private int sources;
  private int terms;

  Budget(Total total) {
    this.total = total;
  }

  void countSource(Span span) {
    if (++sources > MAX_SOURCES) {
      throw spent(
          span, "with its views expanded, this query reads more than %,d sources", MAX_SOURCES);
    }
  }

  /** For terms that are not written where they are used. */
  void countTerms(int count, Span span) {
    terms += count;
    total.terms += count;
    if (terms > MAX_TERMS) {
      throw spent(
          span, "views, functions and aliases add more than %,d terms to a query here", MAX_TERMS);
    } else if (total.terms > MAX_TERMS_OF_TEXT) {
      throw spent(
          span,
          "views, functions and aliases add more than %,d terms to this text",
          MAX_TERMS_OF_TEXT);
    }
  }

  void countTerms(Expr value, Span span) {
    countTerms(1, span);
    value.operands().forEach(operand -> countTerms(operand, span));
  }

  void checkLevels(int levels, Span span) {
    if (levels > MAX_LEVELS) {
      throw spent(span, "views and functions are nested more than %,d deep here", MAX_LEVELS);
    }
  }

  private TextException spent(Span span, String message, int limit) {
    total.isSpent = true;
    return refusal(span, message, limit);
  }

  static void checkColumns(int count, Span span) {
    if (count > MAX_COLUMNS) {
      throw refusal(span, "this has more than %,d columns", MAX_COLUMNS);
    }
  }

  static Type checked(Type type, Span span) {
    members(type, 0, span);
    return type;
  }

  private static int members(Type type, int depth, Span span) {
    if (depth > MAX_LEVELS) {
      throw refusal(span, "this type is nested more than %,d deep", MAX_LEVELS);
    }
    int count = 0;
    for (Column member : type.members()) {
      count += 1 + members(member.type(), depth + 1, span);
      if (count > MAX_COLUMNS) {
        throw refusal(span, "this type has more than %,d parts", MAX_COLUMNS);
      }
    }
    return count;
  }

  private static TextException refusal(Span span, String message, int limit) {
    return new TextException(span, String.format(Locale.ROOT, message, limit));
  }
}
