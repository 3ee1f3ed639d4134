package io.millrace.flink.graph;

import static java.util.Objects.requireNonNull;

import io.millrace.api.DeploymentException;
import io.millrace.api.Rejection;
import io.millrace.flink.operator.Blueprint;
import io.millrace.flink.operator.EntranceOperator;
import io.millrace.flink.operator.ExitOperator;
import io.millrace.flink.operator.Gathering;
import io.millrace.flink.operator.PieceWork;
import io.millrace.flink.operator.Route;
import io.millrace.flink.operator.Station.Hold;
import io.millrace.flink.operator.WholeWork;
import io.millrace.flink.shuffle.Batch;
import io.millrace.flink.shuffle.BatchType;
import io.millrace.runtime.engine.Admission.Flow;
import io.millrace.runtime.program.Piece;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.program.StreamDefinition.Timing;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.row.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * A program's operators: an entrance for each input, and a station for each piece of a query, or
 * for each group of queries that run whole.
 */
public final class Topology {
  /** Where a query's rows come out. */
  private record Result(Node node, int output, boolean isSharded) {}

  private final Blueprint blueprint;
  private final int shards;
  private final Map<String, Node> entrances = new LinkedHashMap<>();
  private final Map<String, Result> results = new HashMap<>();
  private final List<DataStream<Rejection>> rejections = new ArrayList<>();

  /** Adds them to the job. Takes a feed for each of the blueprint's streams. */
  public Topology(StreamExecutionEnvironment job, Blueprint blueprint, Map<String, Feed<?>> feeds) {
    if (job.getConfiguration().get(ExecutionOptions.RUNTIME_MODE)
        != RuntimeExecutionMode.STREAMING) {
      throw new DeploymentException("a program runs only in Flink's STREAMING mode");
    } else if (feeds.isEmpty()) {
      throw new DeploymentException("no query of the program reads an input");
    }
    this.blueprint = blueprint;
    shards =
        job.getMaxParallelism() > 0
            ? job.getMaxParallelism()
            : KeyGroupRangeAssignment.DEFAULT_LOWER_BOUND_MAX_PARALLELISM;
    blueprint.streams().forEach(stream -> enter(stream, requireNonNull(feeds.get(stream.name()))));
    Map<Placement, List<String>> groups = new LinkedHashMap<>();
    for (QueryDefinition query : blueprint.queries()) {
      Placement placement = Placement.of(query, blueprint);
      if (placement.way() == Placement.Way.IN_PIECES) {
        addPieces(query, placement);
      } else {
        groups.computeIfAbsent(placement, _ -> new ArrayList<>()).add(query.name());
      }
    }
    addWhole(groups, null);
    addWhole(groups, rejections());
  }

  private <T> void enter(StreamDefinition stream, Feed<T> feed) {
    if (stream.refresh() > 0) {
      throw new DeploymentException(
          stream.name()
              + " cannot have REFRESH EVERY on Flink; make it a RELATION, and send its changes");
    }
    blueprint.setOrigin(stream.name(), feed.origin());
    List<Route> routes = new ArrayList<>();
    Class<T> type = feed.rows().getType().getTypeClass();
    String name = "enter " + stream.name();
    SingleOutputStreamOperator<Batch> operator =
        feed.rows()
            .transform(
                name,
                BatchType.INSTANCE,
                new EntranceOperator<>(blueprint, stream.name(), type, routes))
            .uid(uid(name));
    if (Placement.isStream(stream)) {
      follow(feed.rows().getTransformation(), operator.getTransformation());
    } else {
      // It keeps the present rows, from which it works out what each change retracts.
      operator.setParallelism(1).setMaxParallelism(1);
    }
    entrances.put(stream.name(), noted(new Node(operator, routes)));
  }

  private Node noted(Node node) {
    rejections.add(node.rejections());
    return node;
  }

  /** Adds the groups that read rejected_rows if that is given, and otherwise the rest. */
  private void addWhole(
      Map<Placement, List<String>> groups, @Nullable DataStream<Rejection> rejected) {
    groups.forEach((placement, queries) -> {
      if (placement.readsRejections() == (rejected != null)) {
        Node node = noted(wholeStation(placement, queries, rejected));
        for (int output = 0; output < queries.size(); output++) {
          results.put(queries.get(output), new Result(node, output, false));
        }
      }
    });
  }

  private Node wholeStation(
      Placement placement, List<String> queries, @Nullable DataStream<Rejection> rejected) {
    Wiring wiring = new Wiring(1);
    placement.streams().forEach(stream -> addStream(wiring, stream, placement.flow(), null));
    WholeWork.Of work =
        new WholeWork.Of(queries, placement.streams(), placement.flow() != Flow.ADMITTED);
    String name =
        queries.getFirst() + (queries.size() == 1 ? "" : " and " + (queries.size() - 1) + " more");
    if (placement.way() == Placement.Way.CHAINED) {
      return wiring.chained(name, work, blueprint);
    } else if (rejected != null) {
      wiring.addRejections(rejected);
    }
    addEnds(wiring, placement);
    return wiring.keyed(name, work, blueprint);
  }

  private void addPieces(QueryDefinition query, Placement placement) {
    List<Piece> pieces = blueprint.pieces(query.name());
    List<Node> nodes = new ArrayList<>();
    for (Piece piece : pieces) {
      int place = nodes.size();
      Wiring wiring = new Wiring(piece.isInOnePlace() ? 1 : shards);
      List<String> unread = new ArrayList<>(placement.streams());
      for (int i = 0; i < piece.inputs().size(); i++) {
        Piece.Input input = piece.inputs().get(i);
        Route.Key key =
            piece.isInOnePlace() || input.key() == null
                ? null
                : new Route.Key(query.name(), place, i);
        if (input.stream() != null) {
          addStream(wiring, input.stream(), placement.flow(), key);
          unread.remove(input.stream());
        } else {
          Route.Kind kind = query.needsOrder() ? Route.Kind.SORTED : Route.Kind.PLAIN;
          wiring.addRows(nodes.get(input.piece()), 0, input.layout().shape(), kind, Hold.TIME, key);
        }
      }
      // All pieces keep one time, or that of an ended or idle stream would hold the others back.
      unread.stream().filter(this::hasEventTime).map(this::entrance).forEach(wiring::addClock);
      addEnds(wiring, placement);
      String name = query.name() + (pieces.size() == 1 ? "" : ", piece " + (place + 1));
      nodes.add(noted(wiring.keyed(name, new PieceWork.Of(query.name(), place), blueprint)));
    }
    results.put(query.name(), new Result(nodes.getLast(), 0, !pieces.getLast().isInOnePlace()));
  }

  private void addStream(Wiring wiring, String name, Flow wanted, Route.@Nullable Key key) {
    StreamDefinition stream = blueprint.stream(name);
    boolean isTimed = hasEventTime(name);
    Flow flow = !Placement.isStream(stream) ? Flow.IN_ORDER : isTimed ? wanted : Flow.AS_THEY_COME;
    boolean isLoaded = stream.isTimeless() && !blueprint.origin(name).isLive();
    wiring.addRows(
        entrance(name),
        EntranceOperator.outputOf(flow),
        stream.layout().shape(),
        isTimed && flow == Flow.IN_ORDER ? Route.Kind.SORTED : Route.Kind.PLAIN,
        isTimed ? Hold.TIME : isLoaded ? Hold.EVERYTHING : Hold.NOTHING,
        key);
  }

  /** The clock stops at the last row of any input, whether or not the query reads it. */
  private void addEnds(Wiring wiring, Placement placement) {
    entrances.keySet().stream()
        .filter(stream -> hasEventTime(stream) && !placement.streams().contains(stream))
        .map(this::entrance)
        .forEach(wiring::addEnd);
  }

  private boolean hasEventTime(String stream) {
    return blueprint.stream(stream).timing() == Timing.EVENT;
  }

  private Node entrance(String stream) {
    return requireNonNull(entrances.get(stream));
  }

  /** Every row that could not be used. */
  public DataStream<Rejection> rejections() {
    return union(rejections);
  }

  /**
   * A query's results, in batches that are not empty.
   *
   * @param number what the batches have as their input
   * @param inOrder whether the rows of its shards are to be brought into one order, in one place
   */
  public DataStream<Batch> results(QueryDefinition query, int number, boolean inOrder) {
    Result result = requireNonNull(results.get(query.name()));
    Shape shape = Layout.of(query.columns()).shape();
    if (inOrder && result.isSharded && query.needsOrder()) {
      Wiring wiring = new Wiring(1);
      Route.Kind kind = query.isChangelog() ? Route.Kind.RETRACTIONS_FIRST : Route.Kind.SORTED;
      wiring.addRows(result.node, result.output, shape, kind, Hold.TIME, null);
      Node gathered = wiring.keyed(query.name() + ", in order", Gathering.RECIPE, blueprint);
      result = new Result(gathered, 0, false);
    }
    return result.node.route(result.output, shape, Route.Kind.EXIT, number, 1, null);
  }

  /** One record a row, made where the batches are. */
  public static <T> DataStream<T> unpack(
      DataStream<Batch> results, String name, TypeInformation<T> type, ExitOperator.Recipe<T> how) {
    SingleOutputStreamOperator<T> exit = results.transform(name, type, new ExitOperator<>(how));
    follow(results.getTransformation(), exit.getTransformation());
    return exit;
  }

  /** With one parallelism, Flink joins two operators instance to instance, in one thread. */
  public static void follow(Transformation<?> first, Transformation<?> second) {
    second.setParallelism(first.getParallelism(), first.isParallelismConfigured());
  }

  @SuppressWarnings("unchecked") // an array of the one type
  public static <T> DataStream<T> union(List<DataStream<T>> streams) {
    DataStream<T>[] rest = (DataStream<T>[]) streams.stream().skip(1).toArray(DataStream<?>[]::new);
    return rest.length == 0 ? streams.getFirst() : streams.getFirst().union(rest);
  }

  /** What a savepoint calls an operator. */
  public static String uid(String name) {
    return "millrace: " + name;
  }
}
