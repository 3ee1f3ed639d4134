package io.millrace.compiler.bind;

import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Symbol;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A column under the name that a query can use.
 *
 * @param source the name or alias of its FROM item
 * @param derived its value, if that is not the symbol but is worked out from it
 */
record Field(
    @Nullable String source, String name, Symbol symbol, Reach reach, @Nullable Expr derived) {
  enum Reach {
    ANYWHERE,
    /** Not by *, as ELEMENT_TIME. */
    BY_NAME,
    /** Only with its source, as a column of USING. */
    BY_SOURCE,
    /** Part of the key of a reporting window: not by *, and with any source or none. */
    WINDOW
  }

  static Field of(String name, Symbol symbol) {
    return new Field(null, name, symbol, Reach.ANYWHERE, null);
  }

  Field in(@Nullable String otherSource) {
    return new Field(otherSource, name, symbol, reach, derived);
  }

  Field holding(Symbol other) {
    return new Field(
        source,
        name,
        other,
        reach,
        derived == null ? null : derived.substitute(Map.of(symbol, other.ref())));
  }

  Expr value() {
    return derived == null ? symbol.ref() : derived;
  }

  @Override
  public String toString() {
    return source == null ? name : source + "." + name;
  }
}
