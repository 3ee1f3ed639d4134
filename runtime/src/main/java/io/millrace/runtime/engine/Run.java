package io.millrace.runtime.engine;

import io.millrace.api.Progress;
import io.millrace.api.QueryFailedException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Reads a deployment's sources to their end: tables first, then always the input whose watermark is
 * lowest, so that few rows wait for another input. Between two turns the deployment may be edited.
 */
final class Run {
  private static final long WAIT_MILLIS = 10;

  private final LocalDeployment deployment;
  private final Catalog catalog;
  private final Services services;
  private final Checkpoints checkpoints;
  private final Gate gate;
  private final Consumer<Progress> progress;

  /** Those of the streams, and those of them that have more to give. */
  private final List<Feed> feeds = new ArrayList<>();

  private final List<Feed> open = new ArrayList<>();

  private Edition edition;
  private Lookout lookout;
  private boolean moved = true;

  Run(
      LocalDeployment deployment,
      Catalog catalog,
      Services services,
      Checkpoints checkpoints,
      Consumer<Progress> progress) {
    this.deployment = deployment;
    this.progress = progress;
    this.catalog = catalog;
    this.services = services;
    this.checkpoints = checkpoints;
    gate = services.gate();
    edition = deployment.edition();
    lookout = new Lookout(edition.network.queries, services);
  }

  void toEnd(End end) {
    try (Closeable _ = this::closeFeeds) {
      gate.run(this::takeUpEdition);
      if (edition.endpoints.inlets.stream().anyMatch(inlet -> inlet.hasOrigin)) {
        checkpoints.takeOnStart();
      }
      while (turn()) {
        checkpoints.takeIfDue();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    } catch (InterruptedException e) {
      gate.run(() -> outputs().forEach(Output::flush));
      checkpoints.takeOnStop();
      Thread.currentThread().interrupt();
      throw new UncheckedIOException(new InterruptedIOException("the run was interrupted"));
    } finally {
      gate.run(() -> outputs().forEach(output -> output.flushEachCall(true)));
    }
    if (!deployment.isClosed()) {
      finish(end);
    }
  }

  private void finish(End end) {
    boolean tablesGoOn = edition.isFedByJava() || edition.network.queries.isEmpty();
    List<Channel> inputs =
        edition.endpoints.inlets.stream()
            .filter(inlet -> !(tablesGoOn && inlet.channel.definition.isTimeless()))
            .map(inlet -> inlet.channel)
            .toList();
    if (edition.endpoints.inlets.stream().noneMatch(this::isCutOff)) {
      survive(
          () -> catalog.end(inputs, edition.isFedByJava() ? List.of() : List.of(deployment), end));
    }
    checkpoints.commit(outputs());
    gate.run(() ->
        edition.network.queries.stream()
            .map(RunningQuery::fault)
            .filter(Objects::nonNull)
            .forEach(gate::raise));
  }

  /** A followed pipe has no last row. When it closes, its stream is left for the next run. */
  private boolean isCutOff(Inlet inlet) {
    Feed feed = inlet.feed;
    return checkpoints.hasFolder()
        && feed != null
        && feed.isDone()
        && inlet.source.isLive()
        && inlet.isPipe();
  }

  private Collection<Output> outputs() {
    return edition.endpoints.outputs.keySet();
  }

  /** Inside the gate. */
  private void takeUpEdition() {
    edition = deployment.edition();
    lookout = new Lookout(edition.network.queries, services);
    outputs().forEach(output -> output.flushEachCall(false));

    feeds.clear();
    for (Inlet inlet : edition.endpoints.inlets) {
      if (!inlet.channel.definition.isTimeless() && !inlet.isDone() && !isCutOff(inlet)) {
        feeds.add(feedOf(inlet));
      }
    }
    open.clear();
    open.addAll(feeds);
  }

  private Feed feedOf(Inlet inlet) {
    Feed feed = inlet.feed;
    if (feed == null) {
      long sortBudget = services.stateLimit() / 3 / edition.endpoints.inlets.size();
      feed = new Feed(inlet, services, sortBudget, checkpoints.areTaken());
      inlet.feed = feed;
    }
    return feed;
  }

  /** False once there is nothing left to read. */
  private boolean turn() throws IOException, InterruptedException {
    if (edition != deployment.edition()) {
      gate.run(this::takeUpEdition);
    }
    for (Inlet inlet : edition.endpoints.inlets) {
      if (inlet.channel.definition.isTimeless() && !inlet.isDone()) {
        load(inlet);
        return true;
      }
    }
    if (open.isEmpty() || deployment.isClosed()) {
      return gate.call(() -> edition != deployment.edition());
    }
    readStreams();
    refreshTables();
    report(feeds);
    return true;
  }

  /** Takes one step of a table. */
  private void load(Inlet inlet) throws IOException, InterruptedException {
    Channel table = inlet.channel;
    if (inlet.feed == null) {
      survive(() -> table.beginLoad(inlet.bookmark.hasBegun()));
    }
    Feed feed = gate.call(() -> feedOf(inlet));
    step(feed, WAIT_MILLIS);
    if (feed.isDone()) {
      survive(() -> inlet.finishLoad(services));
    }
    report(List.of(feed));
  }

  private void readStreams() throws IOException, InterruptedException {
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
        if (!isCutOff(feed.inlet)) {
          survive(feed.channel::end);
        }
      }
    }
    if (!moved || isQuiet) {
      pause(!moved);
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

  /** No checkpoint can follow a failure, so a run that relies on them goes no further. */
  private void rethrowUnlessOthersGoOn(QueryFailedException failure) {
    if (checkpoints.endRunOnFault()
        || edition.network.queries.stream().noneMatch(RunningQuery::isRunning)) {
      throw failure;
    }
    services.reporter().warn(String.valueOf(failure.getMessage()));
  }

  private void pause(boolean flushes) {
    survive(() -> {
      catalog.tick(services.clock());
      if (flushes) {
        outputs().forEach(Output::flush);
      }
      lookout.look(open);
    });
  }

  private void refreshTables() {
    for (Inlet inlet : edition.endpoints.inlets) {
      if (inlet.isRefreshed()) {
        survive(inlet::tick);
      }
    }
  }

  private void closeFeeds() throws IOException {
    gate.enter();
    try {
      for (Inlet inlet : deployment.edition().endpoints.inlets) {
        if (inlet.feed != null) {
          inlet.feed.close();
        }
      }
    } finally {
      gate.exit();
    }
  }
}
