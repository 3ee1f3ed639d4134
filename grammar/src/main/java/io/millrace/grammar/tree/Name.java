package io.millrace.grammar.tree;

import java.util.Locale;

/** A name as it was spelled, without its quotes. */
public record Name(Span span, String text) {
  public boolean is(String other) {
    return text.equalsIgnoreCase(other);
  }

  public String lowerCase() {
    return text.toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return text;
  }
}
