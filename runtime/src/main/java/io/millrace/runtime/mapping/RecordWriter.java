package io.millrace.runtime.mapping;

import static java.lang.invoke.MethodType.methodType;

import io.millrace.api.Type;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.Properties;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes records from rows, through one method handle. Components name columns. */
public final class RecordWriter<T> {
  private final Class<T> type;

  /** Takes the rows and the slot. */
  private final MethodHandle make;

  /** Throws IllegalArgumentException if a component has no column, or cannot hold its values. */
  public RecordWriter(Class<T> type, Layout layout) {
    if (!type.isRecord()) {
      throw new IllegalArgumentException(type.getName() + " is neither a record nor Row");
    }
    this.type = type;
    RecordComponent[] components = type.getRecordComponents();
    MethodHandle made =
        MethodHandles.dropArguments(constructor(type), components.length, Rows.class, int.class);
    for (int i = components.length - 1; i >= 0; i--) {
      made = MethodHandles.foldArguments(made, i, load(components[i], layout));
    }
    make = made.asType(methodType(Object.class, Rows.class, int.class));
  }

  public T write(Rows rows, int slot) {
    try {
      return type.cast((Object) make.invokeExact(rows, slot));
    } catch (Throwable e) {
      throw Handles.rethrow(e);
    }
  }

  private static MethodHandle constructor(Class<?> type) {
    try {
      Constructor<?> canonical =
          type.getDeclaredConstructor(
              Arrays.stream(type.getRecordComponents())
                  .map(RecordComponent::getType)
                  .toArray(Class<?>[]::new));
      canonical.trySetAccessible();
      return MethodHandles.lookup().unreflectConstructor(canonical);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("make " + type + " public, or open its package", e);
    }
  }

  private static MethodHandle load(RecordComponent component, Layout layout) {
    Cell cell = cellFor(component, layout);
    Class<?> to = component.getType();
    Type from = cell.column().type();
    MethodHandle load;
    if (to == int.class && from.equals(Type.INT)) {
      load = find("integer");
    } else if (to == long.class && (from.equals(Type.INT) || from.equals(Type.BIGINT))) {
      load = find("whole");
    } else if (to == double.class && (from.equals(Type.FLOAT) || from.equals(Type.DOUBLE))) {
      load = find("real");
    } else {
      try {
        load = find("any").bindTo(Conversions.to(component.getAnnotatedType(), from));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(component.getName() + ": " + e.getMessage(), e);
      }
    }
    return load.bindTo(cell).asType(methodType(to, Rows.class, int.class));
  }

  private static Cell cellFor(RecordComponent component, Layout layout) {
    int exact = layout.indexOf(component.getName());
    return (exact >= 0 ? Stream.of(layout.cell(exact)) : layout.cells().stream())
        .filter(cell -> Properties.sameName(cell.column().name(), component.getName()))
        .findFirst()
        .orElseThrow(() ->
            new IllegalArgumentException(
                "no column is named " + component.getName() + "; there are " + layout.columns()));
  }

  private static MethodHandle find(String name) {
    return Handles.find(MethodHandles.lookup(), RecordWriter.class, name);
  }

  static int integer(Cell cell, Rows rows, int slot) {
    return (int) cell.requireWord(rows, slot);
  }

  static long whole(Cell cell, Rows rows, int slot) {
    return cell.requireWord(rows, slot);
  }

  static double real(Cell cell, Rows rows, int slot) {
    return Double.longBitsToDouble(cell.requireWord(rows, slot));
  }

  static @Nullable Object any(
      UnaryOperator<@Nullable Object> conversion, Cell cell, Rows rows, int slot) {
    return conversion.apply(cell.get(rows, slot));
  }
}
