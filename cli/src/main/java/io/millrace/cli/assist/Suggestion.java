package io.millrace.cli.assist;

/**
 * A way to complete a word.
 *
 * @param text in quotes, if it needs them
 * @param detail a type or the like, or empty
 */
public record Suggestion(String text, Kind kind, String detail) {
  /** The likelier kinds come first. */
  public enum Kind {
    COLUMN,
    SOURCE,
    FUNCTION,
    TYPE,
    KEYWORD
  }
}
