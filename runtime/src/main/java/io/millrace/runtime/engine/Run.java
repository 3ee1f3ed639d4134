package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Progress;
import io.millrace.api.QueryFailedException;
import io.millrace.runtime.value.Ticks;
import io.millrace.spi.Source;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Reads a deployment's sources to their end: tables first, then always the input whose watermark is
 * lowest, so that few rows wait for another input.
 */
final class Run {
  private static final long WAIT_MILLIS = 10;

  private final Endpoints endpoints;
  private final List<RunningQuery> queries;
  private final Catalog catalog;
  private final Services services;
  private final Gate gate;
  private final long sortBudget;
  private final List<Feed> feeds = new ArrayList<>();
  private final Map<Channel, Long> refreshAt = new HashMap<>();
  private final Lookout lookout;
  private final Consumer<Progress> progress;

  Run(
      Endpoints endpoints,
      List<RunningQuery> queries,
      Catalog catalog,
      Services services,
      Consumer<Progress> progress) {
    this.progress = progress;
    this.endpoints = endpoints;
    this.queries = queries;
    this.catalog = catalog;
    this.services = services;
    gate = services.gate();
    lookout = new Lookout(queries, services);
    sortBudget = services.stateLimit() / 3 / Math.max(1, endpoints.sources.size());
  }

  /** Takes what ends the streams, once they are read. */
  void toEnd(Consumer<List<Channel>> end) {
    List<Channel> channels = List.copyOf(endpoints.sources.keySet());
    gate.run(() -> endpoints.outputs().forEach(output -> output.flushEachCall(false)));
    try (Closeable unused = this::closeFeeds) {
      for (Channel channel : channels) {
        if (channel.definition.isTimeless()) {
          load(channel, requireNonNull(endpoints.sources.get(channel)));
        } else {
          feeds.add(open(channel, requireNonNull(endpoints.sources.get(channel))));
        }
      }
      readStreams();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    } catch (InterruptedException e) {
      gate.run(() -> endpoints.outputs().forEach(Output::flush));
      Thread.currentThread().interrupt();
      throw new UncheckedIOException(new InterruptedIOException("the run was interrupted"));
    }
    survive(() -> end.accept(channels));
    gate.run(
        () -> {
          endpoints.outputs().forEach(Output::commitIfComplete);
          endpoints.outputs().forEach(output -> output.flushEachCall(true));
          queries.stream().map(RunningQuery::fault).filter(Objects::nonNull).forEach(gate::raise);
        });
  }

  private Feed open(Channel channel, Source source) {
    return gate.call(() -> new Feed(channel, source, services, sortBudget));
  }

  private void load(Channel table, Source source) throws IOException, InterruptedException {
    try (Feed feed = open(table, source)) {
      survive(table::beginLoad);
      while (!feed.isDone()) {
        step(feed, WAIT_MILLIS);
        report(List.of(feed));
      }
      survive(table::finishLoad);
    }
    if (table.definition.refresh() > 0) {
      refreshAt.put(table, Ticks.plus(services.clock().read(), table.definition.refresh()));
    }
  }

  private void readStreams() throws IOException, InterruptedException {
    List<Feed> open = new ArrayList<>(feeds);
    boolean moved = true;
    while (!open.isEmpty()) {
      Feed lowest =
          open.stream()
              .filter(feed -> feed.channel.hasEventTime())
              .min(Comparator.comparingLong(feed -> feed.channel.watermark()))
              .orElse(open.get(0));
      boolean isQuiet = lowest.isCaughtUp();
      moved = step(lowest, !moved ? WAIT_MILLIS : isQuiet && open.size() > 1 ? 0 : 1);
      for (Feed feed : open) {
        moved |= feed != lowest && mayOvertake(feed, isQuiet) && step(feed, 0);
      }
      for (Feed feed : List.copyOf(open)) {
        if (feed.isDone()) {
          open.remove(feed);
          survive(feed.channel::end);
        }
      }
      if (!moved || isQuiet) {
        pause(open, !moved);
      }
      refreshTables();
      report(feeds);
    }
  }

  private void report(List<Feed> of) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    long rows = 0;
    double share = 1;
    for (Feed feed : of) {
      rows += feed.rows();
      share = Math.min(share, feed.share());
    }
    progress.accept(new Progress(rows, share));
  }

  /** A source that waits for data keeps only those from being read whose rows would wait too. */
  private boolean mayOvertake(Feed feed, boolean lowestIsQuiet) {
    return !feed.channel.hasEventTime() || (lowestIsQuiet && !gate.call(feed::isAhead));
  }

  /** A query that fails stops alone; it is thrown again when the others have finished. */
  private boolean step(Feed feed, long waitMillis) throws IOException, InterruptedException {
    try {
      return feed.step(waitMillis);
    } catch (QueryFailedException e) {
      rethrowUnlessOthersGoOn(e);
      return true;
    }
  }

  private void survive(Runnable work) {
    try {
      gate.run(work);
    } catch (QueryFailedException e) {
      rethrowUnlessOthersGoOn(e);
    }
  }

  private void rethrowUnlessOthersGoOn(QueryFailedException failure) {
    if (queries.stream().noneMatch(RunningQuery::isRunning)) {
      throw failure;
    }
    services.reporter().warn(String.valueOf(failure.getMessage()));
  }

  private void pause(List<Feed> open, boolean flushes) {
    survive(
        () -> {
          catalog.tick(services.clock());
          if (flushes) {
            endpoints.outputs().forEach(Output::flush);
          }
          lookout.look(open);
        });
  }

  private void refreshTables() throws IOException, InterruptedException {
    for (Map.Entry<Channel, Long> due : refreshAt.entrySet()) {
      if (due.getValue() <= services.clock().read()) {
        load(due.getKey(), endpoints.reopen(due.getKey()));
      }
    }
  }

  private void closeFeeds() throws IOException {
    for (Feed feed : feeds) {
      feed.close();
    }
  }
}
