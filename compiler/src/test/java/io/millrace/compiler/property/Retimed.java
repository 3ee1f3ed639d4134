package io.millrace.compiler.property;

import io.millrace.runtime.row.Shape;
import java.util.List;
import java.util.OptionalInt;

/**
 * A SHIFT of a stream, or a view of it with a new TIME BY.
 *
 * @param column for a view, what moves each row by up to two seconds more, either way
 */
record Retimed(String name, Source source, long shift, OptionalInt column) implements Source {
  static Retimed shift(Source source, long ticks) {
    String text = "SHIFT(%s, %s)".formatted(source.name(), Window.duration(ticks));
    return new Retimed(text, source, ticks, OptionalInt.empty());
  }

  @Override
  public List<Term> columns() {
    return source.columns();
  }

  @Override
  public Shape shape() {
    return source.shape();
  }

  String statement() {
    return """
    CREATE VIEW %s TIME BY ELEMENT_TIME + COALESCE(%s %% 3, 0) * 1 SECOND LATENESS 4 SECONDS
      AS SELECT %s FROM %s;
    """
        .formatted(
            name,
            Term.names(columns()).get(column.orElseThrow()),
            String.join(", ", Term.names(columns())),
            source.name());
  }

  Change move(Change change) {
    long seconds =
        column.isPresent() && change.row().get(column.getAsInt()) instanceof Long value
            ? value % 3
            : 0;
    return new Change(change.time() + shift + seconds * Window.SECOND, false, change.row());
  }
}
