package io.millrace.runtime.program;

import io.millrace.api.Column;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.program.QueryDefinition.Delivery;
import io.millrace.runtime.row.Layout;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A part of a query's plan whose rows can be divided by one key, with a stage of its own.
 *
 * @param inputs in the order in which the stage numbers them
 * @param delivery that of the streams among its inputs; the rows of a piece always come in order
 * @param parameters the place of each among the query's
 * @param steps the place of each step of its plan in the query's outline; -1 if it serves a cut
 * @param whyInOnePlace null if it can run as shards
 */
public record Piece(
    String stageClass,
    List<Input> inputs,
    List<Column> columns,
    Delivery delivery,
    List<Integer> parameters,
    List<Object> constants,
    List<Part> operators,
    List<Integer> steps,
    @Nullable String whyInOnePlace) {

  /**
   * Where some of a piece's rows come from. One stream can be several inputs, with several keys.
   *
   * @param stream null if the rows are those of an earlier piece
   * @param piece the place of that piece, or -1
   * @param inbox the place of the operator that takes its rows, or -1
   * @param key the columns whose values decide a row's shard; null if any shard will do
   */
  public record Input(
      @Nullable String stream,
      int piece,
      int inbox,
      List<Column> columns,
      boolean isTimeless,
      @Nullable List<Integer> key) {

    /** The rows of a stream, a relation or a table. */
    public static Input of(StreamDefinition source, @Nullable List<Integer> key) {
      return new Input(source.name(), -1, -1, source.layout().columns(), source.isTimeless(), key);
    }

    public Layout layout() {
      return Layout.of(columns);
    }
  }

  /**
   * One of the stage's operators, and how its saved state is divided.
   *
   * @param place among the query's operators; -1 if it serves a cut
   * @param keyed the role of the saved rows that have the piece's key; null if none have
   * @param columns those of such rows
   */
  public record Part(int place, @Nullable Role keyed, List<Column> columns, List<Integer> key) {
    public static Part keyless(int place) {
      return new Part(place, null, List.of(), List.of());
    }
  }

  /** A query that is not cut, with its own stage. */
  public static Piece whole(
      QueryDefinition query, List<StreamDefinition> inputs, @Nullable String whyInOnePlace) {
    return new Piece(
        query.stageClass(),
        inputs.stream().map(input -> Input.of(input, null)).toList(),
        query.columns(),
        query.delivery(),
        upTo(query.parameters().size()),
        query.constants(),
        IntStream.range(0, query.plan().stateful().size()).mapToObj(Part::keyless).toList(),
        upTo(query.plan().steps().size()),
        whyInOnePlace);
  }

  private static List<Integer> upTo(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  public boolean isInOnePlace() {
    return whyInOnePlace != null;
  }
}
