package io.millrace.runtime.pattern;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import java.util.ArrayDeque;
import java.util.Deque;

/** Gives a match, or else each of its rows with the registers as they were at that row. */
public final class Emission {
  /** The slot of the partition, and the match's number in it; 0 for a row that is in no match. */
  public int key;

  public long number;

  /** Tells a match from the others of its instant. */
  public long serial;

  /** The rest is of one row. Its variable is -1 if it stands for an empty match, or for none. */
  public int variable;

  public Rows row;
  public boolean isLast;
  public boolean isExcluded;

  /** The registers so far are at {@link #runningSlot}. */
  public final Rows running;

  public int runningSlot;
  private final Matcher matcher;
  private final Automaton automaton;
  private final Deque<Trail> steps = new ArrayDeque<>();

  Emission(Matcher matcher, Automaton automaton, Shape thread) {
    this.matcher = matcher;
    this.automaton = automaton;
    running = new Rows(thread, 2);
    row = matcher.row;
  }

  void give(int partition, long numberInPartition, Threads matches, int slot) {
    key = partition;
    number = numberInPartition;
    Trail last = matches.trail(slot);
    if (last == null) {
      matcher.emit(matches, slot);
      return;
    }
    for (Trail step = last; step != null; step = step.before) {
      steps.push(step);
    }
    serial = matches.get(slot, Threads.START);
    running.copy(runningSlot, matcher.blankThread, 0);
    for (Trail step = steps.poll(); step != null; step = steps.poll()) {
      row = step.row;
      variable = automaton.variables[step.state];
      isLast = step == last;
      isExcluded = automaton.isExcluded(step.state);
      if (variable >= 0) {
        matcher.advance(variable, row, running, runningSlot, running, 1 - runningSlot);
        runningSlot = 1 - runningSlot;
      }
      matcher.emit(matches, slot);
    }
  }
}
