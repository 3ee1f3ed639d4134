package io.millrace.grammar.tree;

/** One key of an ORDER BY. */
public record SortItem(Expression key, boolean descending, boolean nullsFirst) {}
