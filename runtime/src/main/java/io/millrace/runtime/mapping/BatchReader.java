package io.millrace.runtime.mapping;

import io.millrace.api.ColumnBatch;
import io.millrace.api.Type.Kind;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.value.Properties;
import io.millrace.runtime.value.ValueException;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns a run of a {@link ColumnBatch} into rows, column by column. */
public final class BatchReader {
  /** So many rows stay in the processor's nearest cache. */
  public static final int RUN = 256;

  public final Rows rows;

  /** Why each row is malformed; null if it is not. */
  public final @Nullable String[] faults = new String[RUN];

  private final Intake intake;

  public BatchReader(Intake intake, Shape shape) {
    this.intake = intake;
    rows = new Rows(shape, RUN);
  }

  public void read(ColumnBatch batch, int from, int count) {
    Arrays.fill(faults, null);
    for (Cell cell : intake.cells()) {
      Object array = Properties.get(batch.columns(), cell.column().name());
      for (int slot = copyPlain(cell, array, from, count); slot < count; slot++) {
        try {
          intake.set(
              cell,
              rows,
              slot,
              array == null ? null : java.lang.reflect.Array.get(array, from + slot));
        } catch (ValueException e) {
          faults[slot] = Objects.requireNonNullElse(faults[slot], e.getMessage());
        }
      }
    }
  }

  /** Copies values for as long as they need no conversion and are sure to fit; returns how many. */
  private int copyPlain(Cell cell, @Nullable Object array, int from, int count) {
    Kind kind = cell.column().type().kind();
    long unit = kind == Kind.BIGINT ? 1 : intake.ticksPerUnit(cell);
    int slot = 0;
    if (array instanceof long[] longs && unit > 0) {
      long limit = Long.MAX_VALUE / unit - 1;
      for (; slot < count && longs[from + slot] <= limit && longs[from + slot] >= -limit; slot++) {
        cell.setWord(rows, slot, longs[from + slot] * unit);
      }
    } else if (array instanceof int[] ints && (kind == Kind.INT || kind == Kind.BIGINT)) {
      for (; slot < count; slot++) {
        cell.setWord(rows, slot, ints[from + slot]);
      }
    } else if (array instanceof double[] doubles && kind == Kind.DOUBLE) {
      for (; slot < count; slot++) {
        cell.setWord(rows, slot, Double.doubleToRawLongBits(doubles[from + slot]));
      }
    } else if (array instanceof String[] texts && kind == Kind.VARCHAR) {
      for (; slot < count && (texts[from + slot] != null || cell.column().nullable()); slot++) {
        cell.setRef(rows, slot, texts[from + slot]);
      }
    }
    return slot;
  }

  /** One row, for a message. */
  public static String describe(ColumnBatch batch, int row) {
    Map<String, @Nullable Object> values = new TreeMap<>();
    batch
        .columns()
        .forEach((name, array) -> values.put(name, java.lang.reflect.Array.get(array, row)));
    return values.toString();
  }
}
