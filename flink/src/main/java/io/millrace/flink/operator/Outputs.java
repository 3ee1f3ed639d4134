package io.millrace.flink.operator;

import io.millrace.api.Rejection;
import io.millrace.flink.shuffle.Batch;
import io.millrace.flink.shuffle.Outbox;
import io.millrace.flink.shuffle.Progress;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.shard.Router;
import io.millrace.runtime.text.Printable;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All that leaves one instance of an operator: rows along its routes, and rejections. */
public final class Outputs {
  public static final OutputTag<Rejection> REJECTIONS =
      new OutputTag<>("rejections", TypeInformation.of(Rejection.class));

  private static final Logger LOG = LoggerFactory.getLogger("io.millrace.rejected");

  private record Way(Route route, Outbox outbox) {}

  private final Output<?> output;
  private final Counter rejected;
  private final Counter dropped;
  private final List<Way> ways;
  private final Way[][] byOutput;

  Outputs(Blueprint blueprint, List<Route> routes, Output<?> output, MetricGroup metrics) {
    this.output = output;
    rejected = metrics.counter("rejectedRows");
    dropped = metrics.counter("droppedRows");
    ways = routes.stream().map(route -> new Way(route, outboxOf(route, blueprint))).toList();
    byOutput = new Way[routes.stream().mapToInt(Route::output).max().orElse(-1) + 1][];
    for (int i = 0; i < byOutput.length; i++) {
      int wanted = i;
      byOutput[i] = ways.stream().filter(way -> way.route.output() == wanted).toArray(Way[]::new);
    }
  }

  private Outbox outboxOf(Route route, Blueprint blueprint) {
    OutputTag<Batch> tag = route.tag();
    Route.Kind kind = route.kind();
    return new Outbox(
        route.input(),
        route.shape(),
        route.shards(),
        routerOf(route.key(), blueprint),
        kind == Route.Kind.SORTED || kind == Route.Kind.RETRACTIONS_FIRST,
        batch -> {
          if (kind != Route.Kind.EXIT || batch.size() > 0) {
            output.collect(tag, new StreamRecord<>(batch));
          }
        });
  }

  private static @Nullable Router routerOf(Route.@Nullable Key key, Blueprint blueprint) {
    return key == null
        ? null
        : new Router(blueprint.pieces(key.query()).get(key.piece()).inputs().get(key.input()));
  }

  boolean hasReader(int of) {
    return of < byOutput.length && byOutput[of].length > 0;
  }

  /** Returns whether so many rows are waiting that they should be sent. */
  boolean add(int of, long time, long order, int sign, Rows rows, int slot) {
    boolean isFull = false;
    if (of < byOutput.length) {
      for (Way way : byOutput[of]) {
        long place = way.route.kind() == Route.Kind.RETRACTIONS_FIRST ? sign : order;
        isFull |= way.outbox.add(time, place, sign, rows, slot);
      }
    }
    return isFull;
  }

  void send(Progress progress) {
    for (Way way : ways) {
      if (way.route.kind() != Route.Kind.END || progress.state() == Progress.State.ENDED) {
        way.outbox.send(progress);
      }
    }
  }

  /** Nobody need read the side output, so each goes to the log and a counter as well. */
  void reject(Rejection rejection) {
    if (rejection.isDropped()) {
      dropped.inc();
    } else {
      rejected.inc();
      LOG.warn("{}", Printable.escape(rejection + ": " + rejection.raw()));
    }
    output.collect(REJECTIONS, new StreamRecord<>(rejection));
  }
}
