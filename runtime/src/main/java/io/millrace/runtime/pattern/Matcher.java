package io.millrace.runtime.pattern;

import static io.millrace.runtime.pattern.Threads.MARK;
import static io.millrace.runtime.pattern.Threads.START;
import static io.millrace.runtime.pattern.Threads.STATE;
import static io.millrace.runtime.pattern.Threads.TIME;

import io.millrace.api.Ending;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.operator.Failures;
import io.millrace.runtime.operator.Operator;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Deadlines;
import io.millrace.runtime.state.IntList;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Refs;
import io.millrace.runtime.state.Slots;
import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds a pattern in each partition, and gives a match as soon as no preferred one can still come.
 * A thread has the registers that DEFINE and MEASURES read, and keeps its rows only if they are to
 * come out. A partition goes with its last thread, unless later matches depend on its past.
 */
public abstract class Matcher extends Operator {
  /**
   * The shapes of its rows.
   *
   * @param history the earlier values that PREV reads
   * @param identity what tells threads apart, if DEFINE reads registers
   * @param isCertain whether a row that may fit a variable does, with nothing that can fail
   */
  public record Shapes(
      Shape key,
      Shape row,
      Shape history,
      Shape thread,
      Shape identity,
      boolean readsRegisters,
      boolean isCertain) {}

  private static final int TRAIL_BYTES = 120;

  public final KeyTable partitions;

  /** The caller puts the row in hand here, at slot 0. */
  public final Rows row;

  /** At the slot of each partition. The caller fills the blank one, as a new partition's. */
  public final Rows histories;

  public final Rows blankHistory;

  /** The caller gives it the registers of a match of no rows. */
  public final Rows blankThread;

  /** The match, and its row, that is being emitted. */
  public final Emission emission;

  final @Nullable KeyTable seen;
  private final Shapes shapes;
  private final Automaton automaton;
  private final Rules rules;
  private final long span;
  private final Refs<Partition> states;
  private final Deadlines deadlines;
  private final Stepper stepper;
  private final @Nullable Transitions transitions;
  private long settlesAt = Ticks.NEVER;
  private long failures;

  /** The span is that of WITHIN or DURATION. */
  protected Matcher(Stage stage, Shapes shapes, Automaton automaton, Rules rules, long span) {
    super(stage);
    this.shapes = shapes;
    this.automaton = automaton;
    this.rules = rules;
    this.span = span;
    partitions = new KeyTable(shapes.key(), memory);
    states = partitions.slots().refs();
    histories = partitions.slots().rows(shapes.history());
    deadlines = new Deadlines(partitions.slots());
    row = new Rows(shapes.row(), 1);
    blankHistory = new Rows(shapes.history(), 1);
    seen = shapes.readsRegisters() ? new KeyTable(shapes.identity(), memory) : null;
    stepper = new Stepper(this, automaton, rules);
    boolean isRegular =
        shapes.isCertain()
            && rules.isPlain()
            && !automaton.accepts(Automaton.FIRST_START)
            && automaton.variableCount() <= Transitions.MAX_VARIABLES;
    transitions = isRegular ? new Transitions(this, stepper, automaton) : null;
    blankThread = stepper.start;
    emission = new Emission(this, automaton, shapes.thread());
  }

  /**
   * Generated: writes the thread that follows from another if the row is matched to the variable,
   * and returns whether its condition holds. Throws ValueException if an expression fails.
   */
  protected abstract boolean advance(
      int variable, Rows row, Rows from, int fromSlot, Rows to, int toSlot);

  /** Generated: writes a thread's state, the attempt, and the registers that DEFINE reads. */
  protected abstract void identify(Rows threads, int slot, Rows identity, long attempt);

  /** Generated: carries a match onward, or one of its rows, as {@link #emission} has it. */
  protected abstract void emit(Rows matches, int slot);

  final Threads newThreads() {
    return new Threads(shapes.thread(), rules.output() != Rules.Output.SUMMARY, memory);
  }

  @Override
  public final long failures() {
    return failures;
  }

  final void report(ValueException cause, String clause) {
    failures++;
    stage.fail(cause, clause, Failures.Origin.DERIVED, 1, Long.hashCode(stepper.rowNumber));
  }

  /** Readies a partition for the row in hand, before its history is read. */
  public final void enter(int key) {
    Partition partition = state(key);
    if (partition.lastRow == 0) {
      histories.copy(key, blankHistory, 0);
    } else if (rules.limit() != Rules.Limit.NONE) {
      expire(
          key,
          partition,
          rules.limit() == Rules.Limit.WITHIN_INCLUSIVE ? stage.now - 1 : stage.now);
    }
  }

  private Partition state(int key) {
    Partition partition = states.get(key);
    if (partition == null) {
      memory.charge(Partition.BYTES);
      partition = new Partition(shapes.thread(), rules.output() != Rules.Output.SUMMARY, memory);
      states.set(key, partition);
    }
    return partition;
  }

  /** Takes the row in hand, which may fit the variables of these bits, and may start a match. */
  public final void add(int key, long fits) {
    stepper.begin(fits, stage.now);
    if (transitions == null) {
      step(key, true);
    } else {
      Partition partition = state(key);
      transitions.step(partition, fits);
      release(key, partition);
      tidy(key, partition);
    }
  }

  /** Shows that row to another partition as well, if there is one. */
  public final void addTo(int key) {
    if (key != Slots.NONE && state(key).lastRow != stepper.rowNumber) {
      enter(key);
      step(key, false);
    }
  }

  private void step(int key, boolean starts) {
    Partition partition = state(key);
    stepper.step(partition, starts);
    if (rules.output() != Rules.Output.SUMMARY) {
      chargeTrails(partition, partition.trailRows + 1);
    }
    release(key, partition);
    tidy(key, partition);
  }

  /** No trail is longer than the rows since its start, here or in all partitions together. */
  private void chargeTrails(Partition partition, long atMost) {
    long rows =
        partition.size() == 0
            ? 0
            : Math.min(atMost, stepper.rowNumber - partition.get(partition.head, START) + 1);
    memory.charge((rows - partition.trailRows) * (TRAIL_BYTES + shapes.row().estimatedBytes()));
    partition.trailRows = rows;
  }

  /**
   * Ends the threads whose span has passed by this time. For DURATION, that is what they wait for.
   */
  private void expire(int key, Partition partition, long time) {
    while (partition.size() > 0 && Ticks.plus(partition.get(partition.head, TIME), span) <= time) {
      int slot = partition.head;
      if (rules.limit() == Rules.Limit.DURATION
          && automaton.accepts((int) partition.get(slot, STATE))) {
        stepper.complete(partition, partition, slot);
        partition.removeStartsBefore(
            rules.skip() == Rules.Skip.PAST_LAST_ROW
                ? Long.MAX_VALUE
                : partition.get(slot, START) + 1);
      } else {
        partition.removeFirst();
      }
    }
    release(key, partition);
  }

  /** Gives the matches that are decided. */
  private void release(int key, Partition partition) {
    Threads complete = partition.complete;
    if (partition.hasComplete && complete != null) {
      if (rules.isInOrder()) {
        releaseInOrder(key, partition, complete);
      } else {
        releaseEach(key, partition, complete);
      }
      partition.hasComplete = complete.size() > 0;
    }
  }

  private void releaseInOrder(int key, Partition partition, Threads complete) {
    while (complete.size() > 0
        && (partition.size() == 0
            || complete.get(complete.head, START) < partition.get(partition.head, START))) {
      long resume = resumption(complete, complete.head);
      give(key, partition, complete, complete.head);
      complete.removeStartsBefore(resume);
      partition.removeStartsBefore(resume);
    }
  }

  /** Where every start counts, a match waits only for the threads of its own. */
  private void releaseEach(int key, Partition partition, Threads complete) {
    int kept = complete.head;
    int thread = partition.head;
    for (int slot = complete.head; slot < complete.end; slot++) {
      long start = complete.get(slot, START);
      while (thread < partition.end && partition.get(thread, START) < start) {
        thread++;
      }
      if (thread < partition.end && partition.get(thread, START) == start) {
        complete.put(kept++, complete, slot);
      } else {
        give(key, partition, complete, slot);
      }
    }
    complete.truncate(kept);
  }

  /**
   * The first row that may start the next match. Past the last row, the others are gone already.
   */
  private long resumption(Threads complete, int slot) {
    long next = complete.get(slot, START) + 1;
    if (rules.skipVariables() == 0 || complete.get(slot, STATE) <= Automaton.START) {
      return next;
    } else if (complete.get(slot, MARK) < next) {
      report(
          new ValueException(
              "the row to skip to is the match's first, or is not in it, so the search goes on at the next row"),
          "AFTER MATCH SKIP");
    }
    return Math.max(next, complete.get(slot, MARK));
  }

  private void give(int key, Partition partition, Threads complete, int slot) {
    boolean isMatch = complete.get(slot, STATE) != Stepper.UNMATCHED;
    if (isMatch) {
      partition.covered = Math.max(partition.covered, complete.get(slot, TIME));
      emission.give(key, ++partition.matches, complete, slot);
    } else if (complete.get(slot, START) > partition.covered) {
      emission.give(key, 0, complete, slot);
    }
  }

  /** A deadline is left as it is when its thread ends sooner, and is put right when it comes. */
  private void tidy(int key, Partition partition) {
    if (partition.size() > 0) {
      if (rules.limit() != Rules.Limit.NONE && !deadlines.contains(key)) {
        deadlines.set(key, Ticks.plus(partition.get(partition.head, TIME), span));
        wake(deadlines.time(key));
      }
      return;
    }
    deadlines.remove(key);
    chargeTrails(partition, 0);
    if (!rules.keepsPartitions()) {
      partition.lastRow = 0;
      histories.release(key);
      partitions.remove(key);
    }
  }

  @Override
  protected final long close(long now) {
    while (deadlines.firstTime() <= now && now < settlesAt) {
      int key = deadlines.first();
      deadlines.remove(key);
      expire(key, state(key), now);
      tidy(key, state(key));
    }
    if (now < settlesAt) {
      return Math.min(deadlines.firstTime(), settlesAt);
    }
    IntList keys = partitions.usedSlots();
    keys.sort((left, right) -> Long.compare(firstComplete(left), firstComplete(right)));
    for (int i = 0; i < keys.size() && rules.limit() != Rules.Limit.DURATION; i++) {
      Partition partition = state(keys.get(i));
      partition.truncate(partition.head);
      release(keys.get(i), partition);
      tidy(keys.get(i), partition);
    }
    return Ticks.NEVER;
  }

  /** The row at which a partition's first complete match starts, which orders the last results. */
  private long firstComplete(int key) {
    Threads complete = state(key).complete;
    return complete == null || complete.size() == 0 ? 0 : complete.get(complete.head, START);
  }

  /**
   * Complete matches settle a tick after the last row, unless a drain is to reach their deadlines.
   */
  @Override
  protected final void end(long last, Ending ending) {
    if (last != Ticks.DAWN && (ending != Ending.DRAIN || rules.limit() == Rules.Limit.NONE)) {
      settlesAt = Ticks.plus(last, 1);
      wake(settlesAt);
    }
  }

  @Override
  public final long deadlinesLeft() {
    return deadlines.size();
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    out.writeGreatest(stepper.rowNumber);
    partitions.save(
        out,
        key -> {
          Partition partition = state(key);
          for (long number :
              new long[] {
                partition.lastRow, partition.covered, partition.matches, partition.trailRows
              }) {
            out.writeLong(number);
          }
          out.writeRow(Role.HISTORY, histories, key);
          Trail.Writer trails = new Trail.Writer();
          partition.save(out, trails);
          Objects.requireNonNullElseGet(partition.complete, this::newThreads).save(out, trails);
        });
    deadlines.save(out, key -> partitions.writeKey(out, key));
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    stepper.rowNumber = in.readLong();
    partitions.restore(
        in,
        key -> {
          Partition partition = state(key);
          partition.lastRow = in.readLong();
          partition.covered = in.readLong();
          partition.matches = in.readLong();
          long trailRows = in.readLong();
          in.readRow(Role.HISTORY, histories, key);
          Trail.Reader trails = new Trail.Reader(shapes.row());
          partition.restore(in, trails);
          partition.complete = newThreads();
          partition.hasComplete = true;
          partition.complete.restore(in, trails);
          chargeTrails(partition, trailRows);
        });
    deadlines.restore(in, () -> partitions.readKey(in));
  }
}
