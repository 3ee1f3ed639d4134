package io.millrace.connector.file;

import java.util.List;
import java.util.stream.Stream;

/** How a column is to be read, and why. */
record Guess(String type, List<String> formats, List<Remark> remarks) {
  Guess(String type) {
    this(type, List.of(), List.of());
  }

  Guess with(Remark remark) {
    return new Guess(type, formats, Stream.concat(remarks.stream(), Stream.of(remark)).toList());
  }

  boolean isTime() {
    return type.equals("TIMESTAMP") || type.equals("DATE");
  }
}
