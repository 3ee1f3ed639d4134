package io.millrace.flink.graph;

import io.millrace.api.Rejection;
import io.millrace.flink.operator.Outputs;
import io.millrace.flink.operator.Route;
import io.millrace.flink.shuffle.Batch;
import io.millrace.runtime.row.Shape;
import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.jspecify.annotations.Nullable;

/**
 * An operator of the job.
 *
 * @param routes the operator's own list, which can grow until Flink ships it when the job starts
 */
record Node(SingleOutputStreamOperator<Batch> operator, List<Route> routes) {
  /** Adds a route, and gives the batches that take it. */
  DataStream<Batch> route(
      int output, Shape shape, Route.Kind kind, int input, int shards, Route.@Nullable Key key) {
    String name = "route " + routes.size();
    Route route = new Route(name, output, shape.words(), shape.refs(), kind, input, shards, key);
    routes.add(route);
    return operator.getSideOutput(route.tag());
  }

  DataStream<Rejection> rejections() {
    return operator.getSideOutput(Outputs.REJECTIONS);
  }
}
