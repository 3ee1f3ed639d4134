package io.millrace.compiler.bind;

import io.millrace.compiler.plan.Symbol;
import org.jspecify.annotations.Nullable;

/**
 * A column under the name that a query can use.
 *
 * @param source the name or alias of its FROM item
 */
record Field(@Nullable String source, String name, Symbol symbol, Reach reach) {
  enum Reach {
    ANYWHERE,
    /** Not by *, as ELEMENT_TIME. */
    BY_NAME,
    /** Only with its source, as a column of USING. */
    BY_SOURCE
  }

  static Field of(String name, Symbol symbol) {
    return new Field(null, name, symbol, Reach.ANYWHERE);
  }

  Field in(@Nullable String otherSource) {
    return new Field(otherSource, name, symbol, reach);
  }

  Field holding(Symbol other) {
    return new Field(source, name, other, reach);
  }

  @Override
  public String toString() {
    return source == null ? name : source + "." + name;
  }
}
