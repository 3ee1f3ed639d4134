package io.millrace.grammar.tree;

/** A part of a text, in code points: from {@code start} up to {@code end}. */
public record Span(int start, int end) {
  public Span to(Span last) {
    return new Span(start, last.end);
  }
}
