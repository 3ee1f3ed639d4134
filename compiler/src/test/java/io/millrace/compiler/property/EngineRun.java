package io.millrace.compiler.property;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Millrace;
import io.millrace.api.ColumnBatch;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Program;
import io.millrace.api.Rejection;
import io.millrace.api.Row;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plays a scenario on the engine, and collects each query's output. */
final class EngineRun {
  private static final int MAX_BATCH = 12;

  private final Scenario scenario;
  private final Program program;

  /** The output of each query, by name, with its values as the engine gave them. */
  final Map<String, List<Change>> outputs = new HashMap<>();

  final List<Rejection> rejections = new ArrayList<>();
  private final Map<Feed, Long> watermarks = new HashMap<>();
  private final List<String> faults = new ArrayList<>();
  private final Map<Long, Long> producers = new HashMap<>();

  /** The size of each query's output after each call, by the number of rows sent so far. */
  private final Map<Integer, Map<String, Integer>> sizes = new HashMap<>();

  private Engine engine;

  /** Every instant before this one was final when the last call returned. */
  private long finalBefore = Long.MIN_VALUE;

  /** That of the first engine, and of each that a restart makes. */
  private final Iterator<Integer> parallelisms;

  private EngineRun(Scenario scenario, Program program, Integer... parallelisms)
      throws IOException {
    this.scenario = scenario;
    this.program = program;
    this.parallelisms =
        Stream.iterate(0, i -> i + 1).map(i -> parallelisms[i % parallelisms.length]).iterator();
    engine = deploy(null);
  }

  static EngineRun play(Scenario scenario) throws IOException {
    Program program = Bytecode.compile(scenario.text(), scenario.rewrites());
    return play(new EngineRun(scenario, program, 1), 1);
  }

  /** Plays it again in shards, from batches, with another parallelism after each restart. */
  void checkInShards() throws IOException {
    Bytecode.verifyPieces(program);
    EngineRun sharded = play(new EngineRun(scenario, program, 3, 2, 1, 4), MAX_BATCH);
    outputs.forEach((query, output) -> {
      List<Change> other = requireNonNull(sharded.outputs.get(query));
      RandomQueryTest.compare(
          "in shards, " + query, output.stream().map(Change::withCanonicalValues).toList(), other);
      assertThat(timesAndSigns(other))
          .as("the order of %s in shards", query)
          .isEqualTo(timesAndSigns(output));
    });
    assertThat(sizes)
        .as("the results after each call, in shards")
        .containsAllEntriesOf(sharded.sizes);
    assertThat(sharded.rejections).as("the rejections in shards").hasSameSizeAs(rejections);
  }

  private static List<String> timesAndSigns(List<Change> output) {
    return output.stream()
        .map(change -> change.time() + (change.isRetraction() ? "-" : "+"))
        .toList();
  }

  /** Sends up to so many rows at once, where they are for one input and nothing comes between. */
  private static EngineRun play(EngineRun run, int maxBatch) throws IOException {
    List<Arrival> arrivals = run.scenario.arrivals();
    for (int from = 0, to = 1; to <= arrivals.size(); to++) {
      Arrival last = arrivals.get(to - 1);
      if (to == arrivals.size()
          || to - from == maxBatch
          || last.restarts()
          || last.heartbeat().isPresent()
          || arrivals.get(to).feed() != last.feed()) {
        run.send(arrivals.subList(from, to));
        run.sizes.put(
            to,
            run.outputs.keySet().stream()
                .collect(toMap(name -> name, name -> run.outputs.get(name).size())));
        from = to;
      }
    }
    run.engine.endInput(run.scenario.ending());
    run.engine.close();
    assertThat(run.faults).isEmpty();
    return run;
  }

  /** What a query had given when so many rows had been sent. */
  List<Change> outputAfter(String query, int sent) {
    return requireNonNull(outputs.get(query))
        .subList(0, requireNonNull(sizes.get(sent)).get(query));
  }

  private Engine deploy(byte @Nullable [] state) throws IOException {
    Engine fresh =
        Millrace.newEngine(
            new EngineOptions()
                .threadConfined()
                .parallelism(parallelisms.next())
                .onWarning(warning -> {})
                .onRejection(rejections::add));
    if (state != null) {
      fresh.restore(new ByteArrayInputStream(state));
    }
    for (var query : fresh.deploy(program).queries()) {
      List<Change> output = outputs.computeIfAbsent(query.name(), name -> new ArrayList<>());
      boolean isAtEnd =
          scenario.queries().stream()
              .anyMatch(one ->
                  one.name().equals(query.name()) && one.operator() == Definition.Operator.AT_END);
      boolean[] isNews = {state == null}; // a restored changelog first gives its present rows
      query.subscribeToReusedRow(row -> {
        if (isNews[0]) {
          output.add(receive(row, isAtEnd));
        }
      });
      isNews[0] = true;
    }
    return fresh;
  }

  private Change receive(Row row, boolean isAtEnd) {
    List<@Nullable Object> values =
        IntStream.range(0, row.columns().size()).mapToObj(row::get).toList();
    Change change =
        new Change(isAtEnd ? Change.BEFORE_TIME : row.timeNanos(), row.isRetraction(), values);
    if (!isAtEnd && !scenario.lags() && change.time() < finalBefore) {
      faults.add("held back after its instant was final: " + change);
    }
    return change;
  }

  private void send(List<Arrival> batch) throws IOException {
    Arrival arrival = batch.getLast();
    Feed feed = arrival.feed();
    var input = engine.input(feed.name());
    if (batch.size() == 1) {
      input.send(arrival.fields());
    } else {
      engine.input(feed.name(), ColumnBatch.class).send(Arrival.asColumns(batch));
    }
    batch.forEach(this::advance);
    if (arrival.heartbeat().isPresent()) {
      input.advanceTo(Instant.EPOCH.plusNanos(arrival.heartbeat().get()));
      advance(feed, arrival.heartbeat().get());
    }
    if (arrival.restarts()) {
      ByteArrayOutputStream snapshot = new ByteArrayOutputStream();
      engine.checkpoint(snapshot);
      engine.close();
      engine = deploy(snapshot.toByteArray());
    }
  }

  private void advance(Arrival arrival) {
    Feed feed = arrival.feed();
    if (feed == Feed.SHARED) {
      producers.merge(Feed.group(arrival.change()), arrival.change().time(), Math::max);
      advance(feed, Collections.min(producers.values()) - scenario.lateness());
    } else if (feed.shape() != Source.Shape.TABLE) {
      advance(feed, arrival.change().time() - (feed.shape().isStream() ? scenario.lateness() : 0));
    }
  }

  private void advance(Feed feed, long watermark) {
    watermarks.merge(feed, watermark, Math::max);
    finalBefore =
        scenario.feeds().stream()
            .filter(other -> other.shape() != Source.Shape.TABLE)
            .mapToLong(other -> watermarks.getOrDefault(other, Long.MIN_VALUE))
            .min()
            .orElseThrow();
  }
}
