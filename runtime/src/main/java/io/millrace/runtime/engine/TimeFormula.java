package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.DeploymentException;
import io.millrace.runtime.operator.Failures;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.row.Reshape;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.value.ValueException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out a TIME BY expression, into a row's hidden column. One thread uses each. */
final class TimeFormula implements Stage.Outlet {
  /** What makes one. */
  record Recipe(CompiledProgram program, QueryDefinition query, List<Object> parameters) {
    /** Null if the stream's time is no expression. */
    static @Nullable Recipe of(
        CompiledProgram program, StreamDefinition stream, Map<String, Object> values) {
      if (stream.timeExpression() == null) {
        return null;
      }
      QueryDefinition time =
          program
              .manifest()
              .derivationOf(stream.name())
              .orElseThrow(() ->
                  new DeploymentException(
                      "the program was compiled for an engine that has the stream "
                          + stream.name()))
              .query();
      return new Recipe(program, time, Parameters.bind(time, values));
    }
  }

  private final String text;
  private final Failures failures = new Failures(this::failed);
  private final Stage stage;
  private final Cell result;
  private final Cell time;

  /** For a relation, whose deletes may leave out columns that its rows must have. */
  private final @Nullable Reshape toRow;

  private final Rows row;

  /** Each row has one to itself, since the rows of a relation come out when theirs closes. */
  private long instant;

  private long value;
  private @Nullable String fault;

  TimeFormula(Recipe recipe, StreamDefinition stream, Layout intake) {
    text = requireNonNull(stream.timeExpression());
    QueryDefinition query = recipe.query();
    Memory memory = new Memory(Long.MAX_VALUE);
    Stage.Context context =
        new Stage.Context(recipe.parameters(), query.constants(), memory, this, failures);
    stage = recipe.program().newStage(query, context);
    result = Layout.of(query.columns()).cell(0);
    time = intake.cell(stream.timeColumn());
    Layout layout = stream.layout();
    row = layout.newRow();
    List<Integer> read =
        IntStream.range(0, stream.timeColumn()).filter(stream::givesTime).boxed().toList();
    toRow =
        intake.equals(layout)
            ? null
            : new Reshape(
                read.stream().map(intake::cell).toList(), read.stream().map(layout::cell).toList());
  }

  /** Throws ValueException if the row has no time. */
  void fill(Rows rows, int slot) {
    fault = "the value is NULL";
    if (toRow == null) {
      stage.push(0, instant, 1, rows, slot);
    } else {
      toRow.copy(rows, slot, row, 0);
      stage.push(0, instant, 1, row, 0);
    }
    if (failures.hasFresh()) {
      failures.blame(null);
    }
    stage.advance(++instant);
    if (fault != null) {
      throw new ValueException("TIME BY " + text + " gives no time: " + fault);
    }
    time.setWord(rows, slot, value);
  }

  @Override
  public void accept(long now, int sign, Rows rows, int slot) {
    if (!result.isNull(rows, slot)) {
      value = result.word(rows, slot);
      fault = null;
    }
  }

  private void failed(Failures.Failure failure) {
    fault = failure.detail();
  }
}
