package io.millrace.flink;

import io.millrace.api.Change;
import io.millrace.api.Rejection;
import io.millrace.flink.graph.Topology;
import io.millrace.flink.operator.Blueprint;
import io.millrace.flink.operator.ExitOperator;
import io.millrace.runtime.mapping.RecordWriter;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.value.Ticks;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * A program in a Flink job. Each result has its time as its Flink timestamp, and watermarks follow
 * the query's. Results of one partition key are in order, but those of different keys are not.
 */
public final class FlinkDeployment {
  private final Blueprint blueprint;
  private final Topology topology;

  FlinkDeployment(Blueprint blueprint, Topology topology) {
    this.blueprint = blueprint;
    this.topology = topology;
  }

  /**
   * The rows of a query that gives a stream, as public records whose components name its columns.
   *
   * @throws IllegalArgumentException if it gives a changelog, or the record does not fit
   */
  public <T extends Record> DataStream<T> results(String query, Class<T> type) {
    QueryDefinition definition = blueprint.query(query);
    if (definition.isChangelog()) {
      throw new IllegalArgumentException(
          "query " + definition.name() + " gives a changelog, so ask for its changes");
    }
    Blueprint shipped = blueprint;
    return unpack(
        definition,
        type,
        TypeInformation.of(type),
        () -> {
          RecordWriter<T> writer = writer(shipped.query(query), type);
          return (_, _, _, rows, slot) -> writer.write(rows, slot);
        });
  }

  /**
   * The rows of any query, each with its exact time and its sign.
   *
   * @throws IllegalArgumentException if the record does not fit
   */
  @SuppressWarnings("unchecked") // the class of every Change
  public <T extends Record> DataStream<Change<T>> changes(String query, Class<T> type) {
    Blueprint shipped = blueprint;
    return unpack(
        blueprint.query(query),
        type,
        Types.POJO(
            (Class<Change<T>>) (Class<?>) Change.class,
            Map.of(
                "time",
                Types.INSTANT,
                "isRetraction",
                Types.BOOLEAN,
                "row",
                TypeInformation.of(type))),
        () -> {
          RecordWriter<T> writer = writer(shipped.query(query), type);
          return (_, time, sign, rows, slot) ->
              new Change<>(Ticks.toInstant(time), sign < 0, writer.write(rows, slot));
        });
  }

  private <R> DataStream<R> unpack(
      QueryDefinition query, Class<?> record, TypeInformation<R> type, ExitOperator.Recipe<R> how) {
    RecordWriter<?> _ = writer(query, record);
    return Topology.unpack(
        topology.results(query, 0, false), query.name() + " as records", type, how);
  }

  private static <T> RecordWriter<T> writer(QueryDefinition query, Class<T> type) {
    return new RecordWriter<>(type, Layout.of(query.columns()));
  }

  /**
   * Every row that was late or malformed, or on which an expression failed. Whether or not this is
   * read, they are logged, and counted in the metric {@code rejectedRows}.
   */
  public DataStream<Rejection> rejections() {
    return topology.rejections();
  }

  /** Whether an input has no end, so that only checkpoints will commit what sinks write. */
  public boolean isLive() {
    return blueprint.isLive();
  }
}
