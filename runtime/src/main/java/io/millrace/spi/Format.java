package io.millrace.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A way of writing one row as one text. Formats are found by {@link java.util.ServiceLoader}. */
public interface Format {
  /** Its name, in lower case. */
  String name();

  /** A new parser of rows that have these fields. */
  Parser parser(List<Field> fields);

  /** Reads rows, for one thread at a time. */
  interface Parser {
    /** Sets the row's columns. Gives the cause if the text is no such row, and otherwise null. */
    @Nullable String parse(String text, RowBuilder row);
  }
}
