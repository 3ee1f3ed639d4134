package io.millrace.compiler.property;

import static java.util.Objects.requireNonNull;

import io.millrace.runtime.row.Shape;
import java.util.List;

/** The inputs that a random program may declare. */
enum Feed implements Source {
  S(Shape.ARRIVING, "(ts TIMESTAMP, k VARCHAR, v INT, x DOUBLE, g INT NOT NULL, n BIGINT)"),
  U(Shape.ARRIVING, "(ts TIMESTAMP, k VARCHAR, v BIGINT, x DOUBLE, g INT, n INT NOT NULL)"),
  /** Its clock is {@code g} seconds slow, which its TIME BY puts right. */
  SKEWED(Shape.ARRIVING, "(ts TIMESTAMP, k VARCHAR, v INT, x DOUBLE, g INT, n INT)"),
  /** Each {@code g} is a producer, and they lag each other by more than the lateness. */
  SHARED(Shape.UNORDERED, "(ts TIMESTAMP, k VARCHAR, v INT, x DOUBLE, g INT, n INT)"),
  RATES(Shape.RELATION, "(ts TIMESTAMP, k VARCHAR PRIMARY KEY, v INT, x DOUBLE)"),
  MARKS(Shape.RELATION, "(ts TIMESTAMP, k VARCHAR, v INT, x DOUBLE)"),
  LABELS(Shape.TABLE, "(k VARCHAR PRIMARY KEY, v INT, x DOUBLE)"),
  TAGS(Shape.TABLE, "(k VARCHAR, v INT, x DOUBLE)");

  private final Shape shape;
  private final String declaration;

  Feed(Shape shape, String declaration) {
    this.shape = shape;
    this.declaration = declaration;
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public List<Term> columns() {
    return List.of(
            Term.named("k", Kind.TEXT),
            Term.named("v", Kind.INTEGER),
            Term.named("x", Kind.REAL),
            Term.named("g", Kind.INTEGER),
            Term.named("n", Kind.INTEGER))
        .subList(0, shape.isStream() ? 5 : 3);
  }

  /** The value of {@code g} in a row of a stream. */
  static long group(Change change) {
    return (Long) requireNonNull(change.row().get(3));
  }

  /** Whether {@code k} is a primary key. */
  boolean isKeyed() {
    return this == RATES || this == LABELS;
  }

  String statement(long lateness) {
    String time = shape == Shape.TABLE ? "" : " TIME BY ts";
    String late = shape.isStream() && lateness > 0 ? " LATENESS " + Window.duration(lateness) : "";
    if (this == SKEWED) {
      time += " + g * 1 SECOND";
    } else if (this == SHARED) {
      late = " LATENESS " + Window.duration(lateness) + " PER g";
    }
    String keyword = shape.isStream() ? "STREAM" : shape.name();
    return "CREATE " + keyword + " " + name() + " " + declaration + time + late + ";";
  }
}
