package io.millrace.runtime.checkpoint;

import io.millrace.runtime.row.Rows;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.LongBinaryOperator;

/**
 * One of several states with different keys that are written as one. It first notes the numbers and
 * the lists of its state, and writes each entry only when that has its turn, so nothing is copied.
 */
public final class Addend extends StateOutput {
  private sealed interface Item {}

  private record Extreme(long value, LongBinaryOperator pick) implements Item {}

  private record Count(int count) implements Item {}

  private record Entries(int count, IntToLongFunction timeOf, Entry entry) implements Item {}

  private static final OutputStream NOT_YET =
      new OutputStream() {
        @Override
        public void write(int oneByte) {
          throw new IllegalStateException(
              "a state has a value that does not say how shards add it");
        }
      };

  private final StateOutput sum;
  private final List<Item> items = new ArrayList<>();
  private boolean isNoting = true;

  private Addend(StateOutput sum, Frame.Saver state) throws IOException {
    super(NOT_YET);
    this.sum = sum;
    state.save(this);
    isNoting = false;
    out = sum;
  }

  /** The state that one operator would have, had it taken the rows of all these. */
  public static Frame.Saver sum(List<Frame.Saver> states) {
    return states.size() == 1 ? states.get(0) : out -> add(states, out);
  }

  private static void add(List<Frame.Saver> states, StateOutput out) throws IOException {
    List<Addend> addends = new ArrayList<>();
    for (Frame.Saver state : states) {
      addends.add(new Addend(out, state));
    }
    List<Item> first = addends.get(0).items;
    for (int i = 0; i < first.size(); i++) {
      if (first.get(i) instanceof Extreme extreme) {
        out.writeLong(
            itemsAt(addends, i, Extreme.class).stream()
                .mapToLong(Extreme::value)
                .reduce(extreme.value, extreme.pick));
      } else if (first.get(i) instanceof Count) {
        out.writeInt(
            itemsAt(addends, i, Count.class).stream()
                .mapToInt(Count::count)
                .reduce(0, Math::addExact));
      } else {
        merge(itemsAt(addends, i, Entries.class), out);
      }
    }
  }

  private static <T> List<T> itemsAt(List<Addend> addends, int index, Class<T> type) {
    return addends.stream().map(addend -> type.cast(addend.items.get(index))).toList();
  }

  private static void merge(List<Entries> lists, StateOutput out) throws IOException {
    int total = lists.stream().mapToInt(Entries::count).reduce(0, Math::addExact);
    int[] written = new int[lists.size()];
    out.writeInt(total);
    for (int left = total; left > 0; left--) {
      int next = -1;
      long least = Long.MAX_VALUE;
      for (int i = 0; i < written.length; i++) {
        Entries list = lists.get(i);
        if (written[i] < list.count && (next < 0 || list.timeOf.applyAsLong(written[i]) < least)) {
          next = i;
          least = list.timeOf.applyAsLong(written[i]);
        }
      }
      lists.get(next).entry.write(written[next]++);
    }
  }

  @Override
  public void writeRow(Role role, Rows rows, int slot) throws IOException {
    sum.writeRow(role, rows, slot);
  }

  @Override
  public void writeLeast(long value) {
    items.add(new Extreme(value, Math::min));
  }

  @Override
  public void writeGreatest(long value) {
    items.add(new Extreme(value, Math::max));
  }

  @Override
  public void writeCount(int count, Entry entry) {
    items.add(new Count(count));
  }

  @Override
  public void writeEach(int count, IntToLongFunction timeOf, Entry entry) throws IOException {
    if (isNoting) {
      items.add(new Entries(count, timeOf, entry));
    } else {
      sum.writeEach(count, timeOf, entry);
    }
  }
}
