package io.millrace.flink.graph;

import io.millrace.api.Rejection;
import io.millrace.flink.operator.Blueprint;
import io.millrace.flink.operator.Route;
import io.millrace.flink.operator.Station;
import io.millrace.flink.operator.StationOperator;
import io.millrace.flink.operator.Work;
import io.millrace.flink.shuffle.Batch;
import io.millrace.flink.shuffle.BatchType;
import io.millrace.flink.shuffle.ShardKeys;
import io.millrace.runtime.row.Shape;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.jspecify.annotations.Nullable;

/** Collects the inputs of one station, in the order of their numbers, and then makes it. */
final class Wiring {
  private final int shards;
  private final List<Station.Input> inputs = new ArrayList<>();
  private final List<DataStream<Batch>> edges = new ArrayList<>();

  Wiring(int shards) {
    this.shards = shards;
  }

  void addRows(
      Node from,
      int output,
      Shape shape,
      Route.Kind kind,
      Station.Hold hold,
      Route.@Nullable Key key) {
    edges.add(from.route(output, shape, kind, inputs.size(), shards, key));
    inputs.add(new Station.Input(hold, kind != Route.Kind.PLAIN));
  }

  /** An input whose time the station keeps to, though it gets none of its rows. */
  void addClock(Node from) {
    addRows(from, Route.NO_ROWS, Shape.EMPTY, Route.Kind.PLAIN, Station.Hold.TIME, null);
  }

  /** An input whose last row can be where the station's clock stops. */
  void addEnd(Node from) {
    edges.add(from.route(Route.NO_ROWS, Shape.EMPTY, Route.Kind.END, Batch.NO_INPUT, shards, null));
  }

  void addRejections(DataStream<Rejection> rejections) {
    edges.add(rejections.map(Batch::of, BatchType.INSTANCE).name("rejected_rows"));
  }

  /** The name also identifies its state. */
  Node keyed(String name, Work.Recipe work, Blueprint blueprint) {
    KeyedStream<Batch, Integer> keyed =
        Topology.union(edges).keyBy(new ShardKeys(shards), Types.INT);
    // Batches in flight would be replayed after a rescale, and speak of senders that are no more.
    ((PartitionTransformation<Batch>) keyed.getTransformation())
        .getPartitioner()
        .disableUnalignedCheckpoints();
    Node node =
        add(keyed, new Station(work, shards, false, inputs, new ArrayList<>()), name, blueprint);
    node.operator().setMaxParallelism(shards);
    if (shards == 1) {
      node.operator().setParallelism(1);
    }
    return node;
  }

  /** For work that has one input, and keeps nothing. */
  Node chained(String name, Work.Recipe work, Blueprint blueprint) {
    DataStream<Batch> edge = edges.getFirst();
    Node node = add(edge, new Station(work, 1, true, inputs, new ArrayList<>()), name, blueprint);
    Topology.follow(edge.getTransformation(), node.operator().getTransformation());
    return node;
  }

  private static Node add(DataStream<Batch> in, Station station, String name, Blueprint blueprint) {
    SingleOutputStreamOperator<Batch> operator =
        in.transform(name, BatchType.INSTANCE, new StationOperator(blueprint, station));
    return new Node(operator.uid(Topology.uid(name)), station.routes());
  }
}
