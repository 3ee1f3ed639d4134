package io.millrace.compiler.property;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A piece of a query, in two spellings.
 *
 * @param plain for the database, where a table stands for each window
 * @param readings those tables
 */
record Sql(String cql, String plain, List<Reading> readings) {
  static final Sql NOTHING = of("");

  /** The same format in both spellings. Its arguments are pieces, or plain values. */
  static Sql of(String format, Object... arguments) {
    return spelled(format, format, arguments);
  }

  static Sql spelled(String cqlFormat, String plainFormat, Object... arguments) {
    Object[] cql = arguments.clone();
    Object[] plain = arguments.clone();
    Set<Reading> readings = new LinkedHashSet<>();
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof Sql piece) {
        cql[i] = piece.cql;
        plain[i] = piece.plain;
        readings.addAll(piece.readings);
      }
    }
    return new Sql(cqlFormat.formatted(cql), plainFormat.formatted(plain), List.copyOf(readings));
  }

  static Sql join(String separator, List<Sql> pieces) {
    return of(String.join(separator, Collections.nCopies(pieces.size(), "%s")), pieces.toArray());
  }

  /** A clause that starts with the keyword, or nothing if there are no pieces. */
  static Sql clause(String keyword, String separator, List<Sql> pieces) {
    return pieces.isEmpty() ? NOTHING : of(" %s %s", keyword, join(separator, pieces));
  }
}
