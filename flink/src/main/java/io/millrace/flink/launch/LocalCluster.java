package io.millrace.flink.launch;

import io.millrace.api.Account;
import io.millrace.api.MillraceException;
import io.millrace.api.Rejection;
import io.millrace.flink.endpoint.Endpoints;
import io.millrace.flink.endpoint.FileInput;
import io.millrace.flink.graph.Feed;
import io.millrace.flink.graph.Topology;
import io.millrace.flink.operator.Blueprint;
import io.millrace.flink.operator.Origin;
import io.millrace.flink.operator.Tally;
import io.millrace.flink.shuffle.Batch;
import io.millrace.runtime.engine.Cluster;
import io.millrace.runtime.engine.Delegation;
import io.millrace.runtime.engine.Place;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.spi.Source;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Runs the command line's queries on a Flink cluster in this process. Results and rejections come
 * back to the command, which writes them as it does its own.
 */
public final class LocalCluster implements Cluster {
  private static final int PARALLELISM = 2;
  private static final int SHARDS = 8;
  private static final long WAIT_MILLIS = 10;

  /** The settings of a cluster that listens on the loopback address only. */
  public static Configuration onLoopback() {
    Configuration configuration = new Configuration();
    Stream.of(
            "rest.address",
            "rest.bind-address",
            "jobmanager.rpc.address",
            "jobmanager.bind-host",
            "taskmanager.host",
            "taskmanager.bind-host")
        .forEach(address -> configuration.setString(address, "127.0.0.1"));
    configuration.setString("rest.bind-port", "0");
    return configuration;
  }

  @Override
  public Account run(Delegation deployment) throws IOException, InterruptedException {
    try (Link link = Link.open(deployment)) {
      Blueprint blueprint =
          new Blueprint(
              deployment.program(),
              deployment.bindings(),
              deployment.ending(),
              deployment.until(),
              link::warn);
      StreamExecutionEnvironment job = environment(blueprint);
      Topology topology = new Topology(job, blueprint, feeds(job, blueprint, deployment, link));
      for (QueryDefinition query : blueprint.queries()) {
        String name = query.name();
        collect(
            topology.results(query, 0, true), link, (batch, to) -> give(batch, to.results(name)));
      }
      collect(
          topology.rejections(),
          link,
          (Rejection rejection, Delegation to) -> to.reject(rejection));
      List<String> order =
          Stream.concat(
                  blueprint.streams().stream().map(StreamDefinition::name),
                  blueprint.queries().stream().map(QueryDefinition::name))
              .toList();
      return Tally.read(execute(job, deployment, link).getAllAccumulatorResults(), order);
    }
  }

  private static StreamExecutionEnvironment environment(Blueprint blueprint) {
    Configuration configuration = onLoopback();
    configuration.set(PipelineOptions.MAX_PARALLELISM, SHARDS);
    // Every edge of the job needs a few network buffers, which are all set aside at the start.
    long megabytes = 16 + (long) blueprint.queries().size() * (2 + blueprint.streams().size()) / 2;
    configuration.setString("taskmanager.memory.segment-size", "8kb");
    configuration.setString("taskmanager.memory.network.min", megabytes + "m");
    configuration.setString("taskmanager.memory.network.max", megabytes + "m");
    configuration.setString("execution.buffer-timeout.interval", "10ms");
    if (Thread.currentThread().getContextClassLoader() instanceof URLClassLoader users) {
      configuration.set(
          PipelineOptions.CLASSPATHS, Stream.of(users.getURLs()).map(URL::toString).toList());
    }
    return StreamExecutionEnvironment.createLocalEnvironment(PARALLELISM, configuration);
  }

  /** What Flink has no connector for is read through the source that the command has opened. */
  private static Map<String, Feed<?>> feeds(
      StreamExecutionEnvironment job, Blueprint blueprint, Delegation deployment, Link link)
      throws IOException {
    Map<String, Feed<?>> feeds = new HashMap<>();
    for (Delegation.OpenSource open : deployment.sources()) {
      StreamDefinition stream = blueprint.stream(open.request().stream());
      Place place = new Place(open.request().endpoint(), open.request().directory());
      Source source = open.source();
      int index = feeds.size();
      feeds.put(
          stream.name(),
          Endpoints.canRead(place)
              ? Endpoints.read(job, blueprint, stream, place)
              : FileInput.of(
                  job,
                  blueprint,
                  stream.name(),
                  new Origin(source.name(), List.of(), source.isLive(), stream.lateness() == null),
                  List.of(new Path("source")),
                  (_, into) -> link.source(index).read(into)));
    }
    return feeds;
  }

  private static <T> void collect(DataStream<T> records, Link link, Link.Handler<T> handler) {
    Topology.follow(
        records.getTransformation(), records.sinkTo(link.sink(handler)).getTransformation());
  }

  private static void give(Batch batch, Stage.Outlet results) {
    batch.give((_, time, _, sign, rows, slot) -> results.accept(time, sign, rows, slot));
  }

  private static JobExecutionResult execute(
      StreamExecutionEnvironment job, Delegation deployment, Link link)
      throws IOException, InterruptedException {
    JobClient client;
    try {
      client = job.executeAsync("cql");
    } catch (Exception e) {
      throw failure(e);
    }
    CompletableFuture<JobExecutionResult> outcome = client.getJobExecutionResult();
    try {
      for (boolean isOver = false; !isOver; ) {
        isOver = outcome.isDone();
        deliver(deployment, link, isOver ? 0 : WAIT_MILLIS);
      }
      return outcome.join();
    } catch (CompletionException e) {
      throw failure(e);
    } finally {
      if (!outcome.isDone()) {
        CompletableFuture<Void> _ = client.cancel();
      }
    }
  }

  private static void deliver(Delegation deployment, Link link, long waitMillis)
      throws InterruptedException {
    Consumer<Delegation> first = link.news().poll(waitMillis, TimeUnit.MILLISECONDS);
    if (first != null) {
      List<Consumer<Delegation>> news = new ArrayList<>(List.of(first));
      link.news().drainTo(news);
      deployment.deliver(news);
    }
  }

  /** Flink wraps a fault many times over. The innermost of Millrace's is what the user needs. */
  private static IOException failure(Throwable fault) {
    Throwable cause = fault;
    while (cause.getCause() != null
        && !(cause instanceof MillraceException)
        && !(cause instanceof IOException)) {
      cause = cause.getCause();
    }
    boolean isPlain = cause instanceof MillraceException || cause instanceof IOException;
    return new IOException(isPlain ? cause.getMessage() : "the Flink job failed: " + cause, fault);
  }
}
