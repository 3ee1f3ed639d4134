package io.millrace.grammar.tree;

import static java.util.Objects.requireNonNull;

/** A mistake at a place in the text, with its cause and the likely fix. */
public final class TextException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Span span;

  public TextException(Span span, String message) {
    super(message, null, false, false);
    this.span = span;
  }

  public Span span() {
    return span;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
