package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.engine.Producers.Producer;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * MAX JUMP: holds back a row that leaps ahead. Its producer's next row confirms it by coming near
 * it or after it, and refutes it by going back to where time was. A heartbeat can confirm it too.
 */
final class Leaps {
  /** Where rows go once they are judged. */
  interface Target {
    /** The time from which the producer's next row would leap; DAWN if there is none yet. */
    long reachedBy(Producer producer);

    void confirm(Producer producer, long time, Rows row);

    void refute(String detail, Rows row);
  }

  private record Held(long time, Rows row) {}

  private final long maxJump;
  private final long near;
  private final Layout intake;
  private final Target target;
  private final Map<Producer, Held> held = new LinkedHashMap<>();

  Leaps(long maxJump, long lateness, Layout intake, Target target) {
    this.maxJump = maxJump;
    this.intake = intake;
    this.target = target;
    near = Math.max(maxJump, lateness);
  }

  /** Takes a row that is not late. False if the caller is to pass it on. */
  boolean take(Producer producer, long time, Rows rows, int slot) {
    Held before = held.isEmpty() ? null : held.remove(producer);
    if (before != null) {
      if (time >= before.time) {
        target.confirm(producer, before.time, before.row);
      } else if (time >= Ticks.minus(before.time, near)) {
        target.confirm(producer, time, copy(rows, slot));
        target.confirm(producer, before.time, before.row);
        return true;
      } else {
        refute(before, "the next row's is " + Ticks.toInstant(time));
      }
    }
    long reached = target.reachedBy(producer);
    boolean leaps = reached != Ticks.DAWN && time > Ticks.plus(reached, maxJump);
    if (leaps) {
      held.put(producer, new Held(time, copy(rows, slot)));
    }
    return leaps;
  }

  private Rows copy(Rows rows, int slot) {
    Rows row = intake.newRow();
    row.copy(0, rows, slot);
    return row;
  }

  /** Confirms the rows that are no leap from that time, earliest first. */
  void confirmNear(long time) {
    held.entrySet().stream()
        .filter(entry -> entry.getValue().time <= Ticks.plus(time, maxJump))
        .sorted(Comparator.comparingLong(entry -> entry.getValue().time))
        .map(Map.Entry::getKey)
        .toList()
        .forEach(producer -> {
          Held row = requireNonNull(held.remove(producer));
          target.confirm(producer, row.time, row.row);
        });
  }

  /** Told that a producer has gone idle or ended. */
  void giveUp(Producer producer) {
    Held row = held.remove(producer);
    if (row != null) {
      refute(row, "no row came to confirm it");
    }
  }

  void giveUpAll() {
    List.copyOf(held.keySet()).forEach(this::giveUp);
  }

  private void refute(Held row, String why) {
    target.refute(
        "the row's time, %s, leaps further than MAX JUMP allows, and %s"
            .formatted(Ticks.toInstant(row.time), why),
        row.row);
  }

  boolean holdsRows() {
    return !held.isEmpty();
  }

  void save(StateOutput out) throws IOException {
    out.writeInt(held.size());
    for (Held row : held.values()) {
      out.writeLong(row.time);
      out.writeRow(Role.ROW, row.row, 0);
    }
  }

  void restore(StateInput in, Function<Rows, Producer> producerOf) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      Held row = new Held(in.readLong(), intake.newRow());
      in.readRow(Role.ROW, row.row, 0);
      held.put(producerOf.apply(row.row), row);
    }
  }
}
