package io.millrace.runtime.pattern;

import static io.millrace.runtime.pattern.Threads.MARK;
import static io.millrace.runtime.pattern.Threads.START;
import static io.millrace.runtime.pattern.Threads.STATE;
import static io.millrace.runtime.pattern.Threads.TIME;

import io.millrace.api.MillraceException;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.value.ValueException;
import org.jspecify.annotations.Nullable;

/**
 * Takes a partition's threads over one row, in order of preference: O(threads).
 *
 * <p>A thread that completes a match ends those of its start that come after it, which could only
 * give a less preferred one. Of threads that no condition can tell apart, only the first goes on.
 *
 * <p>Under SKIP PAST LAST ROW both hold across starts. Any match that is still to be completed
 * covers the present row, and so skips every later start that there is now.
 */
@SuppressWarnings("ReferenceEquality")
final class Stepper {
  /** The state of the stand-in for a row that may turn out to be in no match. */
  static final int UNMATCHED = -1;

  private static final int MAX_THREADS = 20_000;

  /** The thread of a new start. The matcher gives it its registers. */
  final Threads start;

  /** The number of the row in hand, from 1, and a bit for each variable that it may fit. */
  long rowNumber;

  private long fits;
  private @Nullable Rows keptRow;
  private boolean hasFailed;

  private final Matcher matcher;
  private final Automaton automaton;
  private final Rules rules;
  private final boolean skipsPast;
  private final boolean hasTrails;
  private final Threads next;

  /** For each state: when a thread last reached it, and that thread's {@link #attempt}. */
  private final long[] reached;

  private long round;

  Stepper(Matcher matcher, Automaton automaton, Rules rules) {
    this.matcher = matcher;
    this.automaton = automaton;
    this.rules = rules;
    skipsPast = rules.skip() == Rules.Skip.PAST_LAST_ROW;
    hasTrails = rules.output() != Rules.Output.SUMMARY;

    start = matcher.newThreads();
    next = matcher.newThreads();
    reached = new long[2 * automaton.variables.length];
  }

  void begin(long variables, long now) {
    rowNumber++;
    start.set(0, START, rowNumber);
    start.set(0, TIME, now);
    fits = variables;
    hasFailed = false;
    if (hasTrails) {
      keptRow = null;
    }
  }

  void step(Partition partition, boolean starts) {
    round++;

    if (matcher.seen != null) {
      matcher.seen.clear();
    }
    boolean isFirst = partition.lastRow == 0;
    partition.lastRow = rowNumber;
    boolean allStay = rules.skipsRows() && (fits & automaton.laterVariables) == 0;
    boolean isSkipped = !allStay && advanceAll(partition);
    if (starts && !isSkipped) {
      start(partition, isFirst ? Automaton.FIRST_START : Automaton.START);
    }
    if (allStay) {
      for (int slot = 0; slot < next.end; slot++) {
        partition.add(next, slot);
      }
      next.truncate(0);
    } else {
      partition.take(next);
    }
    if (partition.size() > MAX_THREADS) {
      throw new MillraceException(
          "one partition has more than %,d partial matches; add WITHIN or shorten it, add PARTITION BY, or make the first step stricter"
              .formatted(MAX_THREADS),
          null);
    }
  }

  /** Returns whether a match has covered this row, and so skips it as a start. */
  private boolean advanceAll(Partition partition) {
    long ended = 0;
    for (int slot = partition.head; slot < partition.end; slot++) {
      long first = partition.get(slot, START);
      if (first != ended && advance(partition, partition, slot)) {
        if (skipsPast) {
          return true;
        }
        ended = first;
      }
    }
    return false;
  }

  private void start(Partition partition, int state) {
    boolean isEmptyMatch = automaton.accepts(state) && rules.limit() != Rules.Limit.DURATION;
    if (isEmptyMatch || rules.output() == Rules.Output.WITH_UNMATCHED) {
      start.set(0, STATE, isEmptyMatch ? state : UNMATCHED);
      start.setTrail(0, extend(null, state));
      complete(partition, start, 0);
      start.setTrail(0, null);
    }
    start.set(0, STATE, state);
    advance(partition, start, 0);
  }

  /** Adds what follows from one thread to the next ones; returns whether that completed a match. */
  private boolean advance(Partition partition, Threads from, int slot) {
    int state = (int) from.get(slot, STATE);
    long attempt = attempt(from, slot);
    boolean fitted = false;
    for (int target : automaton.targets[state]) {
      int variable = automaton.variables[target];
      if ((fits >>> variable & 1) == 0) {
        continue;
      } else if (matcher.seen == null && wasReached(target, attempt)) {
        fitted = true;
        continue;
      }
      int added = next.spare();
      if (!passes(variable, from, slot, added)) {
        continue;
      }
      fitted = true;
      next.set(added, STATE, target);
      if (!isNew(added, target, attempt)) {
        continue;
      }

      note(added, variable, from.trail(slot), target);
      boolean completes = automaton.accepts(target) && rules.limit() != Rules.Limit.DURATION;
      if (completes) {
        complete(partition, next, added);
      }
      next.end += completes && automaton.targets[target].length == 0 ? 0 : 1;
      if (completes) {
        return true;
      }
    }
    if (!fitted && rules.skipsRows() && from != start) {
      next.put(next.spare(), from, slot);
      // A match that ends before this row cannot stand for a later start that completes here.
      next.end += automaton.accepts(state) || isNew(next.end, state, attempt) ? 1 : 0;
    }
    return false;
  }

  /** What threads must share, besides their state and registers, to have the same future. */
  private long attempt(Threads threads, int slot) {
    return !skipsPast
        ? threads.get(slot, START)
        : rules.limit() == Rules.Limit.NONE ? 0 : threads.get(slot, TIME);
  }

  private boolean wasReached(int state, long attempt) {
    return reached[2 * state] == round && reached[2 * state + 1] == attempt;
  }

  private boolean isNew(int slot, int state, long attempt) {
    KeyTable seen = matcher.seen;
    if (seen == null) {
      boolean isNew = !wasReached(state, attempt);
      reached[2 * state] = round;
      reached[2 * state + 1] = attempt;
      return isNew;
    }
    matcher.identify(next, slot, seen.probe, attempt);
    int before = seen.slots().size();
    seen.internProbe();
    return seen.slots().size() > before;
  }

  /** A row on which a condition fails does not fit it, and is reported once. */
  private boolean passes(int variable, Threads from, int slot, int into) {
    try {
      return matcher.advance(variable, matcher.row, from, slot, next, into);
    } catch (ValueException e) {
      if (!hasFailed) {
        matcher.report(e, "DEFINE or MEASURES");
      }
      hasFailed = true;
      return false;
    }
  }

  private void note(int slot, int variable, @Nullable Trail before, int state) {
    if ((rules.skipVariables() >>> variable & 1) != 0
        && (rules.skip() == Rules.Skip.TO_LAST || next.get(slot, MARK) == 0)) {
      next.set(slot, MARK, rowNumber);
    }
    if (hasTrails) {
      next.setTrail(slot, extend(before, state));
    }
  }

  private @Nullable Trail extend(@Nullable Trail before, int state) {
    if (!hasTrails) {
      return null;
    } else if (keptRow == null) {
      keptRow = new Rows(matcher.row.shape(), 1);
      keptRow.copy(0, matcher.row, 0);
    }
    return new Trail(before, keptRow, state);
  }

  /** Takes a thread as the best match of its start so far. */
  void complete(Partition partition, Threads from, int slot) {
    if (partition.complete == null) {
      partition.complete = matcher.newThreads();
    }
    partition.hasComplete = true;
    if (skipsPast) {
      partition.complete.removeStartsAfter(from.get(slot, START));
    }
    partition.complete.set(partition.complete.replace(from, slot), TIME, partition.lastRow);
  }
}
