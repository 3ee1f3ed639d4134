package io.millrace.runtime.mapping;

import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.util.Objects.requireNonNull;

import io.millrace.api.Type;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.Properties;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads records and beans through one method handle for the whole row, which the JVM compiles as it
 * would the getters and stores written out. The runtime alone can make it, without ASM.
 */
public final class ObjectReader {
  private ObjectReader() {}

  /**
   * Throws IllegalArgumentException if the class lacks a column.
   *
   * @param optional a column that the class may lack
   */
  public static RowReader of(Class<?> type, Intake intake, String optional) {
    List<MethodHandle> steps = new ArrayList<>();
    for (Cell cell : intake.cells()) {
      String name = cell.column().name();
      Properties.Getter getter = Properties.of(type).getter(name);
      if (getter != null) {
        steps.add(step(cell, getter.handle(), intake.ticksPerUnit(cell)));
      } else if (!name.equals(optional)) {
        throw new IllegalArgumentException(type.getName() + " has nothing for column " + name);
      }
    }
    try (InputStream template = HandleReader.class.getResourceAsStream("HandleReader.class")) {
      byte[] bytes = requireNonNull(template).readAllBytes();
      Class<?> reader =
          MethodHandles.lookup()
              .defineHiddenClassWithClassData(bytes, inTurn(steps), true)
              .lookupClass();
      return (RowReader) reader.getDeclaredConstructor().newInstance();
    } catch (IOException | ReflectiveOperationException e) {
      throw new LinkageError("cannot make a reader of " + type.getName(), e);
    }
  }

  /** A balanced tree, since the JIT inlines only so deep. */
  private static MethodHandle inTurn(List<MethodHandle> steps) {
    int half = steps.size() / 2;
    return half == 0
        ? steps.get(0)
        : MethodHandles.foldArguments(
            inTurn(steps.subList(half, steps.size())), inTurn(steps.subList(0, half)));
  }

  private static MethodHandle step(Cell cell, MethodHandle getter, long ticksPerUnit) {
    Class<?> from = getter.type().returnType();
    Type.Kind kind = cell.column().type().kind();
    MethodHandle store;
    if (ticksPerUnit > 0 && JavaTypes.box(from) == Long.class) {
      store = insertArguments(find(from == long.class ? "count" : "boxedCount"), 3, ticksPerUnit);
    } else if ((kind == Type.Kind.BIGINT && from == long.class)
        || ((kind == Type.Kind.BIGINT || kind == Type.Kind.INT) && from == int.class)) {
      store = find("whole");
    } else if ((kind == Type.Kind.DOUBLE && from == double.class)
        || ((kind == Type.Kind.DOUBLE || kind == Type.Kind.FLOAT) && from == float.class)) {
      store = find("real");
    } else if (kind == Type.Kind.VARCHAR && from == String.class) {
      store = find("text");
    } else if (kind == Type.Kind.TIMESTAMP && from == Instant.class) {
      store = find("instant");
    } else {
      store = find("any");
    }
    store = store.bindTo(cell);
    return filterArguments(store.asType(store.type().changeParameterType(1, from)), 1, getter);
  }

  private static MethodHandle find(String name) {
    return Handles.find(MethodHandles.lookup(), ObjectReader.class, name);
  }

  static void count(Cell cell, Rows rows, long count, long ticksPerUnit) {
    cell.setWord(rows, 0, Ticks.ofCount(count, ticksPerUnit));
  }

  static void boxedCount(Cell cell, Rows rows, @Nullable Long count, long ticksPerUnit) {
    cell.set(rows, 0, count == null ? null : Ticks.ofCount(count, ticksPerUnit));
  }

  static void whole(Cell cell, Rows rows, long value) {
    cell.setWord(rows, 0, value);
  }

  static void real(Cell cell, Rows rows, double value) {
    cell.setWord(rows, 0, Double.doubleToRawLongBits(value));
  }

  static void text(Cell cell, Rows rows, @Nullable String value) {
    cell.setRef(rows, 0, value);
  }

  static void instant(Cell cell, Rows rows, @Nullable Instant value) {
    if (value == null) {
      cell.set(rows, 0, null);
    } else {
      cell.setWord(rows, 0, Ticks.of(value));
    }
  }

  static void any(Cell cell, Rows rows, @Nullable Object value) {
    cell.setJava(rows, 0, value);
  }
}
