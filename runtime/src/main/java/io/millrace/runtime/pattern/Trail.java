package io.millrace.runtime.pattern;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a partial match, the last first. Threads share what they have in common. */
final class Trail {
  final @Nullable Trail before;
  final Rows row;

  /** That which the row led to; a start, for the row of an empty match. */
  final int state;

  Trail(@Nullable Trail before, Rows row, int state) {
    this.before = before;
    this.row = row;
    this.state = state;
  }

  /** Writes each step once, however many trails have it. */
  static final class Writer {
    private final IdentityHashMap<Trail, Integer> numbers = new IdentityHashMap<>();

    void write(StateOutput out, @Nullable Trail trail) throws IOException {
      Deque<Trail> fresh = new ArrayDeque<>();
      Trail known = trail;
      for (; known != null && !numbers.containsKey(known); known = known.before) {
        fresh.push(known);
      }
      out.writeInt(numbers.getOrDefault(known, -1));
      out.writeInt(fresh.size());
      for (Trail step : fresh) {
        numbers.put(step, numbers.size());
        out.writeInt(step.state);
        out.writeRow(Role.ROW, step.row, 0);
      }
    }
  }

  static final class Reader {
    private final List<Trail> steps = new ArrayList<>();
    private final Shape shape;

    Reader(Shape shape) {
      this.shape = shape;
    }

    @Nullable Trail read(StateInput in) throws IOException {
      int known = in.readInt();
      Trail trail = known < 0 ? null : steps.get(known);
      for (int left = in.readInt(); left > 0; left--) {
        trail = new Trail(trail, new Rows(shape, 1), in.readInt());
        in.readRow(Role.ROW, trail.row, 0);
        steps.add(trail);
      }
      return trail;
    }
  }
}
