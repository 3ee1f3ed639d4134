package io.millrace.runtime.engine;

import static io.millrace.runtime.value.Ticks.DAWN;

import io.millrace.api.Wait;
import io.millrace.runtime.value.Ticks;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out which streams hold which queries back. */
final class Waits {
  private Waits() {}

  /** Takes what the query's stage has due. */
  static Wait of(RunningQuery query, @Nullable String due) {
    Channel slowest = slowestInput(query);
    long newest = query.inflow.timed().stream().mapToLong(Channel::greatest).max().orElse(DAWN);
    boolean holdsRows = query.definition.needsOrder() && newest > slowest.watermark();
    while (slowest.feeder != null && slowest.feeder.isShift()) {
      slowest = slowestInput(slowest.feeder.query);
    }
    boolean isTimed = query.definition.needsOrder() && slowest.hasEventTime();
    return new Wait(
        query.definition.name(),
        due == null && holdsRows ? "the instant " + Ticks.toInstant(newest) : due,
        slowest.definition.name(),
        isTimed ? slowest.timeline().slowestProducer() : null,
        isTimed && slowest.watermark() != DAWN ? Ticks.toInstant(slowest.watermark()) : null);
  }

  private static Channel slowestInput(RunningQuery query) {
    return query.inflow.timed().stream()
        .min(Comparator.comparing(Channel::hasEnded).thenComparingLong(Channel::watermark))
        .orElse(query.ports.get(0).channel);
  }

  /** The least watermark at which an idle stream holds no query back behind its other inputs. */
  static long wantedOf(Channel idle) {
    long wanted = DAWN;
    for (Port port : idle.readers.ports()) {
      if (port.needsOrder()) {
        wanted = Math.max(wanted, progressWithout(idle, port.query));
      }
    }
    return wanted;
  }

  /**
   * Inputs that are idle themselves count only as far as they have rows, or two could drive each
   * other on for ever; nor does a stream follow what is made from it.
   */
  private static long progressWithout(Channel idle, RunningQuery query) {
    List<Channel> others =
        query.inflow.timed().stream()
            .filter(input -> !input.comesFrom(origin -> sharesOrigin(origin, idle)))
            .toList();
    Feeder feeder = query.feeder();
    if (others.isEmpty() && feeder != null && feeder.isShift()) {
      return feeder.unshifted(wantedOf(feeder.channel));
    }
    return others.stream()
        .filter(input -> !input.isIdle() && !input.hasEnded())
        .mapToLong(Channel::watermark)
        .min()
        .orElseGet(() ->
            others.stream()
                .mapToLong(input -> Math.min(input.watermark(), input.greatest()))
                .max()
                .orElse(DAWN));
  }

  /** Whether the one is the other, or is what the other is a SHIFT of. */
  private static boolean sharesOrigin(Channel origin, Channel idle) {
    return origin == idle
        || (idle.feeder != null && idle.feeder.isShift() && idle.comesFrom(origin::equals));
  }
}
