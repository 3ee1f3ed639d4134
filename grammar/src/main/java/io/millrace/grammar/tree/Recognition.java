package io.millrace.grammar.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A MATCH_RECOGNIZE clause.
 *
 * @param skipTo the variable of AFTER MATCH SKIP TO
 * @param within the amount of WITHIN or of DURATION
 */
public record Recognition(
    Span span,
    List<Expression> partitionBy,
    List<SortItem> orderBy,
    List<Definition> measures,
    PerMatch perMatch,
    @Nullable Skip skip,
    @Nullable Name skipTo,
    RowPattern pattern,
    Limit limit,
    @Nullable Amount within,
    boolean skipsRows,
    List<Subset> subsets,
    List<Definition> definitions) {
  public record Definition(Name name, Expression value) {}

  public record Subset(Name name, List<Name> variables) {}

  public enum PerMatch {
    ONE_ROW,
    SHOW_EMPTY,
    OMIT_EMPTY,
    WITH_UNMATCHED
  }

  public enum Skip {
    PAST_LAST_ROW,
    TO_NEXT_ROW,
    TO_FIRST,
    TO_LAST
  }

  public enum Limit {
    NONE,
    WITHIN,
    WITHIN_INCLUSIVE,
    DURATION
  }
}
