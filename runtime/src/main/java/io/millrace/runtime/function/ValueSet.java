package io.millrace.runtime.function;

import io.millrace.api.Type;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.state.Slots;
import io.millrace.runtime.value.Carrier;
import io.millrace.runtime.value.Order;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The constants of an IN list: O(1) a test, however many there are. */
public final class ValueSet {
  private final Set<Object> references = new HashSet<>();
  private final KeyTable words = new KeyTable(new Shape(1, 0), new Memory(Long.MAX_VALUE));

  /** Takes boxed carriers. */
  public ValueSet(List<?> values, Type type) {
    Carrier carrier = Carrier.of(type);
    for (Object value : values) {
      switch (carrier) {
        case REFERENCE -> references.add(value);
        case FLOAT, DOUBLE -> words.internWord(Order.canonicalBits(((Number) value).doubleValue()));
        default -> words.internWord(carrier.word(value));
      }
    }
  }

  /** A double is in canonical form. */
  public boolean containsWord(long word) {
    return words.findWord(word) != Slots.NONE;
  }

  public boolean containsRef(Object value) {
    return references.contains(value);
  }
}
