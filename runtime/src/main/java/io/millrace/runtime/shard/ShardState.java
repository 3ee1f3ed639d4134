package io.millrace.runtime.shard;

import io.millrace.runtime.checkpoint.CheckpointFormat;
import io.millrace.runtime.checkpoint.Frame;
import io.millrace.runtime.checkpoint.Label;
import io.millrace.runtime.checkpoint.Section;
import io.millrace.runtime.checkpoint.Share;
import io.millrace.runtime.operator.Operator;
import io.millrace.runtime.operator.PartialAggregation;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.Piece;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.StatePlan;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The state of one shard, whose operators save what those of the whole query do. */
public final class ShardState {
  private static final Label CLOCK = Label.of("shard", "");

  private final Stage stage;
  private final Piece piece;
  private final StatePlan plan;
  private final Map<String, Object> values;

  ShardState(Stage stage, Piece piece, QueryDefinition query, List<Object> parameters) {
    this.stage = stage;
    this.piece = piece;
    plan = query.state();
    values = query.byName(parameters);
  }

  /** The places of the stage's operators that have something to save. */
  private int[] saving() {
    return IntStream.range(0, piece.operators().size())
        .filter(i -> piece.operators().get(i).place() >= 0 && !partOf(i).kind().isEmpty())
        .toArray();
  }

  private StatePlan.Part partOf(int operator) {
    return plan.operators().get(piece.operators().get(operator).place());
  }

  private Frame frameOf(int operator, Frame.Saver saver) {
    return Frame.of(partOf(operator).label(values), partOf(operator).rows(values), saver);
  }

  private void restore(int operator, Frame frame) throws IOException {
    stage
        .operator(operator)
        .restore(frame.open(partOf(operator).rows(values), stage.getClass().getClassLoader()));
  }

  /** All of it, for {@link CheckpointFormat}. The bytes are made when they are asked for. */
  public Section section() {
    return new Section(
        Frame.of(CLOCK, stage::save),
        IntStream.of(saving()).mapToObj(i -> frameOf(i, stage.operator(i)::save)).toList());
  }

  /** For a new shard of the same piece and the same keys. */
  public void restore(Section saved) throws IOException {
    if (!labelsOf(saved).equals(labelsOf(section()))) {
      throw new IOException("the state was saved by a different query");
    }
    stage.restore(saved.head().open());
    int[] operators = saving();
    for (int i = 0; i < operators.length; i++) {
      restore(operators[i], saved.parts().get(i));
    }
  }

  private static List<Label> labelsOf(Section section) {
    return section.parts().stream().map(Frame::label).toList();
  }

  /**
   * For a new shard, which is that one of so many. The first phase of an aggregate starts empty.
   */
  void takeShare(Stage whole, int index, int shards) throws IOException {
    stage.restore(Frame.of(CLOCK, whole::save).open());
    for (int operator : saving()) {
      Piece.Part part = piece.operators().get(operator);
      if (!(stage.operator(operator) instanceof PartialAggregation)) {
        Router router = new Router(part.columns(), part.key());
        restore(
            operator,
            frameOf(
                operator,
                Share.of(
                    whole.operator(part.place())::save,
                    part.keyed(),
                    (rows, slot) -> Router.shardOf(router.hash(rows, slot), shards) == index,
                    index == 0)));
      }
    }
  }

  /**
   * Has the first phase of an aggregate hand on all that it has, so that it has nothing to save.
   */
  public void flushPartials() {
    for (int i = 0; i < piece.operators().size(); i++) {
      if (stage.operator(i) instanceof PartialAggregation first) {
        first.flush();
      }
    }
  }

  /** Its own of one of the whole query's operators, if it has that. */
  Stream<Operator> copiesOf(int place) {
    return IntStream.range(0, piece.operators().size())
        .filter(i -> piece.operators().get(i).place() == place)
        .mapToObj(stage::operator)
        .filter(operator -> !(operator instanceof PartialAggregation));
  }
}
