package io.millrace.runtime.engine;

import io.millrace.api.Column;
import io.millrace.api.EventTime;
import io.millrace.api.Type;
import io.millrace.runtime.program.Disorder;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.program.StreamDefinition.ColumnDefinition;
import io.millrace.runtime.program.StreamDefinition.Timing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Defines a stream that is registered from Java. */
final class Registration {
  private Registration() {}

  /** Throws IllegalArgumentException if the columns and the time do not fit together. */
  static StreamDefinition define(String name, List<Column> declared, @Nullable EventTime time) {
    List<Column> columns = new ArrayList<>(declared);
    for (int i = 0; i < columns.size(); i++) {
      if (indexOf(columns.get(i).name(), name, columns) != i) {
        throw new IllegalArgumentException(
            name + " has two columns named " + columns.get(i).name());
      }
    }
    int timeColumn = time == null ? -1 : indexOf(time.column(), name, columns);
    if (time != null) {
      columns.set(timeColumn, timeColumn(columns.get(timeColumn), time));
    }
    return new StreamDefinition(
        name,
        StreamDefinition.Kind.STREAM,
        columns.stream().map(ColumnDefinition::plain).toList(),
        time == null ? Timing.NONE : Timing.EVENT,
        timeColumn,
        null,
        time == null ? null : ticks(time.lateness()),
        time == null ? Disorder.DEFAULT : disorder(time, name, columns),
        0,
        null);
  }

  private static int indexOf(String column, String stream, List<Column> columns) {
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).name().equalsIgnoreCase(column)) {
        return i;
      }
    }
    throw new IllegalArgumentException(
        stream + " has no column " + column + "; there are " + columns);
  }

  private static Disorder disorder(EventTime time, String stream, List<Column> columns) {
    return new Disorder(
        time.producer() == null ? -1 : indexOf(time.producer(), stream, columns),
        ticks(time.idleAfter()),
        time.maxAhead() == null ? null : ticks(time.maxAhead()),
        ticks(time.maxJump()),
        time.onLate());
  }

  /** Saturates, so that a very long duration means no limit. */
  private static long ticks(Duration duration) {
    return TimeUnit.NANOSECONDS.convert(duration);
  }

  private static Column timeColumn(Column column, EventTime time) {
    Type type = column.type();
    boolean counts = time.unit() != null;
    if (counts
        ? !type.equals(Type.BIGINT)
        : !type.equals(Type.TIMESTAMP) && !type.equals(Type.DATE)) {
      throw new IllegalArgumentException(
          "the time is an Instant, or a long whose unit is given as in timeBy(\"%s\", MILLISECONDS);"
                  .formatted(column.name())
              + (" this is " + type + (counts ? " with a unit" : " with no unit")));
    }
    return Column.notNull(column.name(), counts ? Type.TIMESTAMP : type);
  }
}
