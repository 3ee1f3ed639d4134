package io.millrace.runtime.engine;

import io.millrace.api.Wait;
import io.millrace.runtime.value.Ticks;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Says what a run's queries wait for while its sources wait for data: once a query has shown
 * nothing for a while, for one and the same cause, and then not again until the cause changes.
 */
final class Lookout {
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(2);
  private static final long LOOK_EVERY = PATIENCE / 10;

  /** What was true of a query at every look since that time on the wall clock. */
  private record Stall(List<@Nullable String> cause, long written, long since) {}

  private final List<RunningQuery> queries;
  private final Services services;
  private final Map<RunningQuery, Stall> stalls = new HashMap<>();
  private final Map<RunningQuery, List<@Nullable String>> said = new HashMap<>();
  private final Map<Feed, Long> sortingSince = new HashMap<>();
  private long nextLook = Ticks.DAWN;

  Lookout(List<RunningQuery> queries, Services services) {
    this.queries = queries;
    this.services = services;
  }

  void look(List<Feed> feeds) {
    long now = services.clock().read();
    if (now < nextLook || feeds.stream().noneMatch(Feed::isCaughtUp)) {
      return;
    }
    nextLook = Ticks.plus(now, LOOK_EVERY);
    List<Feed> sorting = feeds.stream().filter(Feed::isSorting).toList();
    sorting.stream().filter(Feed::isCaughtUp).forEach(feed -> lookAt(feed, now));
    for (RunningQuery query : queries) {
      if (sorting.stream().noneMatch(feed -> query.inflow.comesFrom(feed.channel::equals))) {
        query.waitsFor().ifPresent(wait -> lookAt(query, wait, now));
      }
    }
  }

  private void lookAt(Feed feed, long now) {
    if (sortingSince.computeIfAbsent(feed, _ -> now) <= now - PATIENCE) {
      sortingSince.put(feed, Ticks.NEVER);

      services
          .reporter()
          .warn(
              ("results wait for the end of %s, whose rows may be in any order; give %s a LATENESS"
                      + " clause to get them as rows come")
                  .formatted(feed.channel.ledger.source, feed.channel.definition.name()));
    }
  }

  private void lookAt(RunningQuery query, Wait wait, long now) {
    List<@Nullable String> cause = Arrays.asList(wait.due(), wait.stream(), wait.producer());
    long written = query.results.written();
    Stall stall = stalls.get(query);
    if (stall == null || stall.written != written || !stall.cause.equals(cause)) {
      stalls.put(query, new Stall(cause, written, now));
    } else if (stall.since <= now - PATIENCE && !cause.equals(said.put(query, cause))) {
      services.reporter().warn(wait.toString());
    }
  }
}
