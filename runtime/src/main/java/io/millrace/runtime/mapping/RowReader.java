package io.millrace.runtime.mapping;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Type;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.JavaValues;
import io.millrace.runtime.value.Properties;
import io.millrace.runtime.value.Ticks;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Copies a user's object into slot 0 of a row. */
public interface RowReader {
  /** Throws {@link io.millrace.runtime.value.ValueException} if a value does not fit. */
  void read(Object source, Rows into);

  /** A missing key is NULL. */
  static RowReader ofMaps(List<Cell> cells, @Nullable CountedTime time) {
    int counted = time == null ? -1 : cells.indexOf(time.cell());
    return (source, into) -> {
      for (int i = 0; i < cells.size(); i++) {
        Cell cell = cells.get(i);
        Object value = Properties.get((Map<?, ?>) source, cell.column().name());
        if (time != null && i == counted && value instanceof Number) {
          Object count = requireNonNull(JavaValues.toCarrier(Type.BIGINT, value));
          cell.setWord(into, 0, Ticks.ofCount((Long) count, time.ticksPerUnit()));
        } else {
          cell.setJava(into, 0, value);
        }
      }
    };
  }
}
