package io.millrace.grammar.tree;

import java.util.List;

/** A regular expression over rows. */
public sealed interface RowPattern {
  record Variable(Name name) implements RowPattern {}

  record Sequence(List<RowPattern> parts) implements RowPattern {}

  /** The preferred first. */
  record Choice(List<RowPattern> choices) implements RowPattern {}

  record Permutation(List<RowPattern> parts) implements RowPattern {}

  record Repetition(RowPattern body, int least, int most, boolean reluctant) implements RowPattern {
    public static final int ANY = Integer.MAX_VALUE;
  }

  record Exclusion(RowPattern body) implements RowPattern {}

  /** The start of the partition. */
  record Anchor() implements RowPattern {}
}
