package io.millrace.runtime.engine;

import static io.millrace.runtime.value.Ticks.DAWN;
import static java.util.Objects.requireNonNull;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.text.Texts;
import io.millrace.runtime.value.References;
import java.io.IOException;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How far each of a stream's producers has come; without PER they are its source's parts, or there
 * is one. A row costs O(1), and O(log n) amortised if it is from the slowest. One that goes idle is
 * forgotten.
 */
final class Producers {
  private static final int BYTES_EACH = 200;

  /** One value of the PER column. */
  static final class Producer {
    private final @Nullable Object key;
    private final long number;

    /** Its place among the others: a time that it had reached once. */
    private long filedAt = DAWN;

    private long greatest = DAWN;
    private long heardAt;

    private Producer(@Nullable Object key, long number) {
      this.key = key;
      this.number = number;
    }

    long greatest() {
      return greatest;
    }
  }

  private final @Nullable Cell column;
  private final Memory memory;

  /** The one that has been silent for longest comes first. */
  private final Map<@Nullable Object, Producer> byKey = new LinkedHashMap<>(16, 0.75f, true);

  private final TreeSet<Producer> byTime =
      new TreeSet<>(
          Comparator.<Producer>comparingLong(producer -> producer.filedAt)
              .thenComparingLong(producer -> producer.number));
  private @Nullable Producer slowest;
  private long made;

  /** Knows the part of each row, where parts are the producers. */
  private @Nullable Ledger parts;

  Producers(@Nullable Cell column, Memory memory) {
    this.column = column;
    this.memory = memory;
  }

  boolean areSeveral() {
    return column != null || parts != null;
  }

  /** A part holds the watermark back from now on, though it has given no row. */
  void expectPart(Ledger ledger, String name, long now) {
    parts = ledger;
    file(heard(name, now));
    findSlowest();
  }

  /** The producer of a row that came at that time on the wall clock. */
  Producer of(Rows rows, int slot, long now) {
    if (parts != null) {
      return heard(parts.sourceOf(rows, slot), now);
    }
    return heard(column == null ? null : column.get(rows, slot), now);
  }

  private Producer heard(@Nullable Object key, long now) {
    Producer producer = byKey.get(key);
    if (producer == null) {
      memory.charge(BYTES_EACH);
      producer = new Producer(key, made++);
      byKey.put(key, producer);
    }
    producer.heardAt = now;
    return producer;
  }

  void heardAll(long now) {
    byKey.values().forEach(producer -> producer.heardAt = now);
  }

  void reach(Producer producer, long time) {
    if (time > producer.greatest) {
      boolean isNew = producer.greatest == DAWN;
      producer.greatest = time;
      if (isNew) {
        byTime.remove(producer);
        file(producer);
      }
      if (isNew || producer == slowest) {
        findSlowest();
      }
    }
  }

  private void file(Producer producer) {
    producer.filedAt = producer.greatest;
    byTime.add(producer);
  }

  private void findSlowest() {
    if (byTime.size() == 1) {
      slowest = byTime.first();
      return;
    }
    while (!byTime.isEmpty() && byTime.first().filedAt != byTime.first().greatest) {
      file(requireNonNull(byTime.pollFirst()));
    }
    slowest = byTime.isEmpty() ? null : byTime.first();
  }

  /** The time that all have reached, or the given one if there are none. */
  long least(long ifNone) {
    return slowest == null ? ifNone : slowest.greatest;
  }

  /** Null if there is just one. */
  @Nullable String nameOfSlowest() {
    if (parts != null && slowest != null) {
      return (String) slowest.key;
    }
    if (column == null || slowest == null) {
      return null;
    }
    return slowest.key == null ? "NULL" : Texts.format(column.column().type(), slowest.key);
  }

  /** Forgets those that have not been heard after that time on the wall clock. */
  void forgetSilentSince(
      long then, Predicate<@Nullable Object> among, Consumer<Producer> forgotten) {
    for (Iterator<Producer> all = byKey.values().iterator(); all.hasNext(); ) {
      Producer producer = all.next();
      if (producer.heardAt > then) {
        break;
      } else if (!among.test(producer.key)) {
        continue;
      }
      all.remove();
      byTime.remove(producer);
      memory.charge(-BYTES_EACH);
      forgotten.accept(producer);
    }
    findSlowest();
  }

  void save(StateOutput out) throws IOException {
    out.writeInt(byKey.size());
    for (Producer producer : byKey.values()) {
      References.write(out, producer.key);
      out.writeLong(producer.greatest);
    }
  }

  /** The time that an engine was down is no producer's silence. */
  void restore(StateInput in, @Nullable Ledger ledger, long now) throws IOException {
    parts = ledger;
    for (int left = in.readInt(); left > 0; left--) {
      Producer producer = heard(References.read(in), now);
      producer.greatest = in.readLong();
      if (producer.greatest != DAWN || ledger != null) {
        file(producer);
      }
    }
    findSlowest();
  }
}
