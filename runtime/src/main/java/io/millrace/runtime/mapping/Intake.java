package io.millrace.runtime.mapping;

import io.millrace.api.Type;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.JavaValues;
import io.millrace.runtime.value.Properties;
import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a sender fills, and how Java values get into them. Each method throws {@link
 * ValueException} if a value does not fit.
 *
 * @param time the column of the event time, if there is one
 * @param ticksPerUnit above 0 if the time is sent as a count of units since 1970
 */
public record Intake(List<Cell> cells, @Nullable Cell time, long ticksPerUnit) {
  /** 0 unless the column is sent as a count. */
  long ticksPerUnit(Cell cell) {
    return cell.equals(time) ? ticksPerUnit : 0;
  }

  void set(Cell cell, Rows rows, int slot, @Nullable Object value) {
    if (value instanceof Number
        && cell.column().type().kind() == Type.Kind.TIMESTAMP
        && ticksPerUnit(cell) > 0) {
      Object count = Objects.requireNonNull(JavaValues.toCarrier(Type.BIGINT, value));
      cell.setWord(rows, slot, Ticks.ofCount((Long) count, ticksPerUnit));
    } else {
      cell.setJava(rows, slot, value);
    }
  }

  /** A missing key is NULL. */
  public RowReader mapReader() {
    Cell[] each = cells.toArray(Cell[]::new);
    return (source, into) -> {
      for (Cell cell : each) {
        set(cell, into, 0, Properties.get((Map<?, ?>) source, cell.column().name()));
      }
    };
  }

  /** Takes an Object[] with a value for each column. */
  public RowReader arrayReader() {
    return (source, into) -> {
      Object[] values = (Object[]) source;
      requireCount(values.length);
      for (int i = 0; i < values.length; i++) {
        set(cells.get(i), into, 0, values[i]);
      }
    };
  }

  void requireCount(int count) {
    if (count != cells.size()) {
      throw new ValueException("the row has " + count + " values for " + cells.size() + " columns");
    }
  }
}
