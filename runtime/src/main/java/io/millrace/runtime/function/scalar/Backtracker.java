package io.millrace.runtime.function.scalar;

import static io.millrace.runtime.function.scalar.RegexSteps.BEYOND;

import io.millrace.runtime.function.scalar.RegexSteps.Kind;
import io.millrace.runtime.function.scalar.RegexSteps.Step;
import io.millrace.runtime.state.IntList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the same match as RE2/J, which follows all choices at once, by trying them in turn. That is
 * much faster on a short text. It makes each choice once at each place, so its time is linear too.
 */
final class Backtracker {
  /** A bit is cleared for each choice at each place, before every search. */
  private static final int MAX_BITS = 1 << 14;

  private final Step[] steps;
  private final int first;
  private final int groups;

  /** The number of each CHOICE among its kind. */
  private final int[] choiceOf;

  private final int choices;

  /** The characters with which a match can begin, other than at the start of the text. */
  private final boolean[] begins = new boolean[BEYOND + 1];

  Backtracker(List<Step> steps, int first, int groups) {
    this.steps = steps.toArray(Step[]::new);
    this.first = first;
    this.groups = groups;
    choiceOf = new int[steps.size()];
    int count = 0;
    for (int i = 0; i < choiceOf.length; i++) {
      choiceOf[i] = steps.get(i).kind() == Kind.CHOICE ? count++ : -1;
    }
    choices = count;
    findBeginnings(first, new BitSet());
  }

  private void findBeginnings(int from, BitSet seen) {
    for (int at = from; !seen.get(at) && steps[at].kind() != Kind.START; at = steps[at].next()) {
      seen.set(at);
      Step step = steps[at];
      if (step.kind() == Kind.CHOICE) {
        findBeginnings(step.operand(), seen);
      } else if (step.kind() == Kind.MATCH) {
        Arrays.fill(begins, true);
        return;
      } else if (step.kind() == Kind.CHARACTER) {
        step.characters().stream().forEach(character -> begins[character] = true);
        return;
      }
    }
  }

  boolean suits(String text) {
    return choices * (text.length() + 1L) <= MAX_BITS;
  }

  /** The start and end of each group of the first match from a place on; -1 for an unused group. */
  int @Nullable [] find(String text, int from) {
    int[] marks = new int[2 * groups];
    Arrays.fill(marks, -1);
    long[] tried = new long[choices * (text.length() + 1) / Long.SIZE + 1];
    IntList pending = new IntList();
    for (int start = from; !matchesAt(text, start, marks, tried, pending); ) {
      if (start == text.length()) {
        return null;
      }
      start = after(text, start);
      while (start < text.length() && !begins[Math.min(text.charAt(start), BEYOND)]) {
        start++;
      }
    }
    return marks;
  }

  /**
   * Pending are pairs of a place and a step to try, or of a mark's old value and its complement.
   */
  private boolean matchesAt(String text, int start, int[] marks, long[] tried, IntList pending) {
    int place = start;
    for (int at = first; steps[at].kind() != Kind.MATCH; ) {
      Step step = steps[at];
      boolean passes = true;
      if (step.kind() == Kind.CHARACTER) {
        passes =
            place < text.length() && step.characters().get(Math.min(text.charAt(place), BEYOND));
        place = passes ? after(text, place) : place;
      } else if (step.kind() == Kind.CHOICE) {
        int bit = place * choices + choiceOf[at];
        passes = (tried[bit >> 6] & 1L << bit) == 0;
        tried[bit >> 6] |= 1L << bit;
        if (passes) {
          pending.add(place);
          pending.add(step.operand());
        }
      } else if (step.kind() == Kind.MARK) {
        pending.add(marks[step.operand()]);
        pending.add(~step.operand());
        marks[step.operand()] = place;
      } else {
        passes = place == (step.kind() == Kind.START ? 0 : text.length());
      }
      at = step.next();
      while (!passes) {
        if (pending.isEmpty()) {
          return false;
        }
        at = pending.removeLast();
        place = pending.removeLast();
        passes = at >= 0;
        if (!passes) {
          marks[~at] = place;
        }
      }
    }
    return true;
  }

  private static int after(String text, int place) {
    return place + Character.charCount(text.codePointAt(place));
  }
}
