package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.runtime.checkpoint.Frame;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.Section;
import io.millrace.runtime.program.StatePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides, from labels alone, which operators of a query go on from saved frames. One that has no
 * frame is filled again from the present rows below it, and then so is all that follows from it. If
 * one of those depends on the past, the state cannot be kept.
 */
final class Matching {
  /** The operators, and then the result. */
  final List<StatePlan.Part> parts;

  /** For each part that goes on from one. */
  final @Nullable Frame[] frames;

  /** The operators, and the complements of the inputs, that are to give their present rows. */
  final Set<Integer> replayed = new TreeSet<>();

  /** The saved parts that nothing goes on from. */
  final List<Frame> unused;

  private final QueryState state;
  private final Map<String, Object> values;
  private final Section saved;

  /** Takes whether a relation or a table starts empty. */
  Matching(QueryState state, Section saved, Predicate<Channel> isEmptied) {
    this.state = state;
    this.saved = saved;
    values = state.query().values;
    parts = new ArrayList<>(state.plan().operators());
    parts.add(state.plan().result());
    frames = new Frame[parts.size()];
    unused = new ArrayList<>(saved.parts());
    for (int i = 0; i < parts.size(); i++) {
      StatePlan.Part part = parts.get(i);
      frames[i] =
          unused.stream()
              .filter(frame -> isOf(frame, part) && hasColumns(frame, part))
              .findFirst()
              .orElse(null);
      unused.remove(frames[i]);
    }
    state.query().ports.stream()
        .filter(port -> isEmptied.test(port.channel))
        .forEach(port -> replayed.add(~port.index));
    for (boolean changes = true; changes; ) {
      changes = spread();
    }
  }

  private boolean isOf(Frame frame, StatePlan.Part part) {
    return frame.label().kind().equals(part.kind())
        && frame.label().fingerprint() == part.fingerprint().with(values);
  }

  /** The results that groups showed can be worked out again. */
  private boolean hasColumns(Frame frame, StatePlan.Part part) {
    if (part.kind().equals(QueryState.RESULT)) {
      return !frame.has(Role.KEY) || frame.fills(state.resultRows());
    }
    return part.rows(values).stream()
        .allMatch(row -> row.role() == Role.RESULT || frame.fills(row));
  }

  boolean isFilledAgain(int index) {
    return frames[index] == null && !parts.get(index).kind().isEmpty();
  }

  /** Whether an operator that goes on has the results that its groups showed. */
  boolean knowsResults(int index) {
    return parts.get(index).rows(values).stream().allMatch(requireNonNull(frames[index])::fills);
  }

  /** Returns whether anything changed. */
  private boolean spread() {
    boolean changes = false;
    for (int i = 0; i < parts.size(); i++) {
      for (int need : parts.get(i).needs()) {
        if (!isFilledAgain(i)) {
          boolean givesOtherRows =
              need < 0 ? replayed.contains(need) : isFilledAgain(need) || !knowsResults(need);
          changes |= givesOtherRows && giveUp(i);
        } else if (need < 0 || (!isFilledAgain(need) && parts.get(need).canReplay())) {
          changes |= replayed.add(need);
        } else {
          changes |= giveUp(need);
        }
      }
    }
    return changes;
  }

  private boolean giveUp(int index) {
    Frame frame = frames[index];
    frames[index] = null;
    replayed.remove(index);
    return frame != null && unused.add(frame);
  }

  /** Why the state cannot be kept; null if it can. */
  @Nullable String obstacle() {
    Frame clock = saved.part(QueryState.CLOCK, "");
    Frame result = saved.part(QueryState.RESULT, "");
    if (clock == null || result == null) {
      return "it has failed, and lost its state";
    }
    for (int i = 0; i < parts.size(); i++) {
      if (isFilledAgain(i) && parts.get(i).isHistory()) {
        return lost(parts.get(i));
      }
    }
    if (!clock.label().equals(state.clockLabel())) {
      return "it reads other streams, or takes their rows in another order";
    } else if (hadHistory()
        && Stream.of(frames).noneMatch(frame -> frame != null && frame.label().isHistory())) {
      return "it no longer has the window or the totals that were saved";
    } else if (isFilledAgain(parts.size() - 1)
        && state.query().results.keepsRows()
        && !result.has(Role.KEY)
        && saved.label().revision() == state.label().revision()) {
      return "its rows were not kept, so its readers cannot be given corrections";
    }
    for (Port port : state.mergedPorts()) {
      Frame waiting = saved.part(QueryState.WAITING, QueryState.nameOf(port));
      if (waiting != null
          && waiting.label().isHistory()
          && !StreamState.fits(waiting, QueryState.waitingRows(port))) {
        return "it holds rows of "
            + port.channel.definition.name()
            + " that lack some of its columns";
      }
    }
    return null;
  }

  private String lost(StatePlan.Part part) {
    if (part.kind().equals(QueryState.RESULT)) {
      return "the rows that it has given cannot be worked out again";
    }
    List<Frame> same = saved.parts().stream().filter(frame -> isOf(frame, part)).toList();
    if (same.isEmpty()) {
      return "its " + part.kind() + ", or what comes before that, has changed";
    }
    return same.stream().anyMatch(frame -> hasColumns(frame, part))
        ? "the edit needs the rows of its " + part.kind() + " again"
        : "its " + part.kind() + " has not kept a column or an aggregate that it now needs";
  }

  /** Whether anything would be lost if the query started empty. */
  boolean hadHistory() {
    return saved.parts().isEmpty()
        || saved.parts().stream()
            .map(Frame::label)
            .anyMatch(label -> label.isHistory() && !label.kind().equals(QueryState.WAITING));
  }
}
