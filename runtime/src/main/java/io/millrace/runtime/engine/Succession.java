package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.runtime.checkpoint.Frame;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.Section;
import io.millrace.runtime.operator.Operator;
import io.millrace.runtime.operator.Rebuilding;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.StatePlan;
import io.millrace.runtime.state.RowBag;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives one query the state of the query whose place it takes, before a restart or an edit. */
final class Succession {
  final RunningQuery query;
  final Section saved;

  private final QueryState state;
  private final Matching matching;
  private final @Nullable StreamState derived;

  /** Why it starts empty; null if it does not. */
  private final @Nullable String obstacle;

  private @Nullable Rebuilding rebuilding;
  private @Nullable RowBag corrections;
  private long editedAt;

  /** Looks at labels alone. */
  Succession(RunningQuery query, Section saved, Predicate<Channel> isEmptied) {
    this.query = query;
    this.saved = saved;
    state = new QueryState(query);
    matching = new Matching(state, saved, isEmptied);
    Feeder feeder = query.feeder();
    derived = feeder == null ? null : new StreamState(feeder.channel, saved);
    String own =
        state.plan().unsavable() != null
            ? "the aggregate " + state.plan().unsavable() + " is not Persistent"
            : matching.obstacle();
    obstacle = own != null || derived == null ? own : derived.refusal();
  }

  boolean continues() {
    return obstacle == null;
  }

  /** Null unless starting empty would lose something. */
  @Nullable String refusal() {
    return matching.hadHistory() || (derived != null && derived.refusal() != null)
        ? obstacle
        : null;
  }

  boolean keepsColumns() {
    return saved.label().revision() == state.label().revision();
  }

  boolean isEdited() {
    return !keepsColumns()
        || IntStream.range(0, matching.parts.size())
            .anyMatch(i -> matching.isFilledAgain(i) || isRevised(i));
  }

  private boolean isRevised(int index) {
    Frame frame = matching.frames[index];
    return frame != null
        && (frame.label().revision() != matching.parts.get(index).revision().with(query.values)
            || !matching.knowsResults(index));
  }

  /** Gives no row to any reader. */
  void load() throws IOException {
    Frame clock = saved.part(QueryState.CLOCK, "");
    Frame result = saved.part(QueryState.RESULT, "");
    if (clock == null || result == null) {
      return;
    }
    boolean keepsResult = continues() && !matching.isFilledAgain(matching.parts.size() - 1);
    query.results.restore(
        result.open(List.of(state.resultRows())),
        result.has(Role.KEY) && (keepsResult || keepsColumns()));
    if (!keepsResult) {
      corrections = query.results.retractions();
    } else if (!result.has(Role.KEY)) {
      query.results.keepNoRows();
    }
    editedAt = clock.open().readLong();
    if (continues()) {
      query.restore(clock.open());
      loadWaitingRows();
      loadOperators(requireNonNull(query.stage()));
    }
  }

  private void loadWaitingRows() throws IOException {
    for (Port port : state.mergedPorts()) {
      Frame waiting = saved.part(QueryState.WAITING, QueryState.nameOf(port));
      if (waiting != null) {
        requireNonNull(query.merge())
            .restore(waiting.open(List.of(QueryState.waitingRows(port))), port);
      }
    }
    if (derived != null) {
      derived.load();
    }
  }

  private void loadOperators(Stage stage) throws IOException {
    Rebuilding edit = new Rebuilding(stage);
    for (int i = 0; i < state.plan().operators().size(); i++) {
      Operator operator = stage.operator(i);
      StatePlan.Part part = matching.parts.get(i);
      Frame frame = matching.frames[i];
      if (frame != null) {
        operator.restore(frame.open(part.rows(query.values), stage.getClass().getClassLoader()));
      } else if (matching.isFilledAgain(i)) {
        edit.fill(operator, deadlineOfUnused(part.kind()));
      }
      if (isRevised(i)) {
        edit.revise(operator, matching.knowsResults(i));
      }
      if (matching.replayed.contains(i)) {
        edit.replay(operator);
      }
    }
    if (isEdited()) {
      rebuilding = edit;
      edit.catchUp(() -> replayInputs(stage), query.results.gatherer(corrections));
    }
  }

  /** An operator's frame begins with its deadline. */
  private long deadlineOfUnused(String kind) throws IOException {
    for (Frame frame : matching.unused) {
      if (frame.label().kind().equals(kind)) {
        return frame.open().readLong();
      }
    }
    return Ticks.NEVER;
  }

  private void replayInputs(Stage stage) {
    for (Port port : query.ports) {
      RelationStore store = port.channel.store();
      if (store != null && matching.replayed.contains(~port.index)) {
        store.replay((sign, rows, slot) -> port.push(stage.now, sign, rows, slot));
      }
    }
  }

  /** Tells the readers of a changelog how the new relation differs from the one that they hold. */
  void correct() {
    RowBag changes = corrections;
    if (changes != null) {
      changes.drain((row, sign) -> query.results.accept(editedAt, sign, changes.rows.keys, row));
    }
  }

  /** Told when all queries have started. */
  void resume() {
    if (rebuilding != null) {
      query.guard(rebuilding::finish);
    }
    query.spread();
    if (derived != null && continues()) {
      derived.resume();
    }
  }
}
