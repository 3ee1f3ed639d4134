package io.millrace.spi;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** A way of writing one row as one text. Formats are found by {@link ServiceLoader}. */
public interface Format {
  /** Its name, in lower case. */
  String name();

  /** A new parser of rows that have these fields. */
  Parser parser(List<Field> fields);

  /**
   * The format of that name, from the thread's context class loader.
   *
   * @throws IllegalStateException if there is none
   */
  static Format named(String name) {
    for (Format format : ServiceLoader.load(Format.class)) {
      if (format.name().equals(name)) {
        return format;
      }
    }
    throw new IllegalStateException(
        "reading " + name + " needs millrace-connector-file on the class path");
  }

  /** Reads rows, for one thread at a time. */
  interface Parser {
    /** Sets the row's columns. Gives the cause if the text is no such row, and otherwise null. */
    @Nullable String parse(String text, RowBuilder row);

    /** The same for text in UTF-8. It leaves the buffer's position where it was. */
    @Nullable String parse(ByteBuffer text, RowBuilder row);
  }
}
