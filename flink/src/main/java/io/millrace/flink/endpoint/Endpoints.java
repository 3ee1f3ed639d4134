package io.millrace.flink.endpoint;

import io.millrace.api.Bindings;
import io.millrace.api.DeploymentException;
import io.millrace.connector.file.FileStreams;
import io.millrace.flink.graph.Feed;
import io.millrace.flink.graph.Topology;
import io.millrace.flink.operator.Blueprint;
import io.millrace.flink.shuffle.Batch;
import io.millrace.runtime.engine.Place;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.spi.SourceRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Picks the Flink connector for each endpoint of a program. */
public final class Endpoints {
  private static final String FILE = "file";
  private static final String KAFKA = "kafka";

  private Endpoints() {}

  /** Whether one of Flink's connectors can read it. */
  public static boolean canRead(Place place) {
    SourceRequest request = new SourceRequest("", List.of(), place.endpoint(), place.directory());
    String connector = place.endpoint().connector();
    return connector.equals(KAFKA) || (connector.equals(FILE) && FileStreams.isSettled(request));
  }

  public static Feed<Batch> read(
      StreamExecutionEnvironment job, Blueprint blueprint, StreamDefinition stream, Place place)
      throws IOException {
    if (!canRead(place)) {
      throw new DeploymentException(
          "%s: Flink reads Kafka topics, and files that do not grow, but not %s"
              .formatted(stream.name(), place.endpoint()));
    }
    Feed<Batch> feed =
        place.endpoint().connector().equals(KAFKA)
            ? KafkaInput.open(job, blueprint, stream, place)
            : FileInput.open(job, blueprint, stream, place);
    stream.requireFit(
        feed.origin().isLive(), blueprint.readers(stream.name(), blueprint.queries()));
    return feed;
  }

  /** Adds a sink for each place that queries write to. */
  public static void write(Topology topology, Blueprint blueprint, Bindings bindings)
      throws IOException {
    Map<Place, List<String>> writers = new LinkedHashMap<>();
    for (QueryDefinition query : blueprint.queries()) {
      Place place = Place.of(query, bindings, blueprint.program().directory());
      if (place != null) {
        writers.computeIfAbsent(place, _ -> new ArrayList<>()).add(query.name());
      }
    }
    for (Map.Entry<Place, List<String>> entry : writers.entrySet()) {
      write(topology, blueprint, entry.getKey(), entry.getValue());
    }
  }

  /** A changelog is written by one task, so that it keeps its order. */
  private static void write(Topology topology, Blueprint blueprint, Place place, List<String> names)
      throws IOException {
    List<QueryDefinition> queries = names.stream().map(blueprint::query).toList();
    List<DataStream<Batch>> each = new ArrayList<>();
    queries.forEach(query -> each.add(topology.results(query, each.size(), query.isChangelog())));
    DataStream<Batch> results =
        each.size() == 1
            ? each.getFirst()
            : Topology.union(each).map(batch -> batch, each.getFirst().getType()).setParallelism(1);
    DataStreamSink<?> sink =
        switch (place.endpoint().connector()) {
          case FILE -> FileOutput.write(results, blueprint, place, names);
          case KAFKA -> KafkaOutput.write(results, blueprint, place, names);
          default ->
              throw new DeploymentException(
                  "%s: Flink writes files and Kafka topics, but not %s"
                      .formatted(names.getFirst(), place.endpoint()));
        };
    String name = "write " + names.getFirst();
    sink.name(name).uid(Topology.uid(name));
    Topology.follow(results.getTransformation(), sink.getTransformation());
  }

  /** Flink takes the settings of Kafka's clients as text. */
  static Properties properties(Map<String, Object> settings) {
    Properties properties = new Properties();
    settings.forEach((name, value) ->
        properties.setProperty(
            name,
            value instanceof Collection<?> list
                ? list.stream().map(String::valueOf).collect(Collectors.joining(","))
                : value.toString()));
    return properties;
  }
}
