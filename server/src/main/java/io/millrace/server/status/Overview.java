package io.millrace.server.status;

import io.millrace.api.Endpoint;
import io.millrace.api.EngineStatus;
import io.millrace.api.Query;
import io.millrace.api.QueryStatus;
import io.millrace.api.StreamStatus;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.server.application.Application;
import io.millrace.server.application.Applications;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/**
 * The streams and queries of some applications. Each application has its own derived streams, so
 * those, and the queries that feed them, are called {@code application.name}.
 */
final class Overview {
  private final Map<String, StreamView> streams = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, StreamDefinition> declared =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final List<QueryView> queries = new ArrayList<>();

  Overview(List<Application> applications) {
    applications.stream()
        .flatMap(application -> application.unit().streams())
        .forEach(
            stream -> declared.merge(stream.name(), stream, (a, b) -> a.from() == null ? b : a));
    applications.forEach(this::add);
  }

  private void add(Application application) {
    EngineStatus status = application.status();
    UnaryOperator<String> names = streamNames(application);
    for (StreamStatus stream : status.streams()) {
      String name = names.apply(stream.name());
      streams.put(name, StreamView.of(name, stream, declared.get(name)));
    }
    Map<String, Endpoint> sinks = sinks(application);
    for (QueryStatus query : status.queries()) {
      Endpoint into = query.feeds() == null ? sinks.get(query.name()) : null;
      queries.add(QueryView.of(application.name(), query, into, names));
    }
  }

  private static Map<String, Endpoint> sinks(Application application) {
    Map<String, Endpoint> sinks = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    application.program().manifest().queries().stream()
        .filter(query -> query.into() != null)
        .forEach(query -> sinks.put(query.name(), query.into()));
    return sinks;
  }

  private static UnaryOperator<String> streamNames(Application application) {
    Set<String> inputs = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    application.program().manifest().inputs().forEach(stream -> inputs.add(stream.name()));
    return name -> inputs.contains(name) ? name : application.name() + "." + name;
  }

  List<StreamView> streams() {
    return List.copyOf(streams.values());
  }

  List<QueryView> queries() {
    return queries;
  }

  /** Throws what becomes a 404. */
  StreamView stream(String name) {
    StreamView found = streams.get(name);
    if (found == null) {
      throw Applications.unknown("stream", name, streams.keySet().stream());
    }
    return found;
  }

  /** Reads no other query's status, if it can help it. Throws what becomes a 404. */
  static QueryView query(List<Application> applications, String name) {
    for (Application application : applications) {
      for (Query query : application.queries()) {
        if (query.name().equalsIgnoreCase(name)) {
          return QueryView.of(
              application.name(),
              query.status(),
              sinks(application).get(name),
              streamNames(application));
        }
      }
    }
    return new Overview(applications).query(name);
  }

  private QueryView query(String name) {
    return queries.stream()
        .filter(query -> query.name().equalsIgnoreCase(name))
        .findAny()
        .orElseThrow(
            () -> Applications.unknown("query", name, queries.stream().map(QueryView::name)));
  }
}
