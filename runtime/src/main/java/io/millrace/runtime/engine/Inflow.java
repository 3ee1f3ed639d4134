package io.millrace.runtime.engine;

import io.millrace.runtime.program.StreamDefinition;
import java.util.List;
import java.util.function.Predicate;

/** The streams that one query reads, and what follows from how far they have come. */
record Inflow(List<Channel> channels) {
  List<Channel> timed() {
    return channels.stream().filter(Channel::hasEventTime).toList();
  }

  /** Whether there is such a stream, here or behind hidden queries. */
  boolean comesFrom(Predicate<Channel> origin) {
    return channels.stream().anyMatch(input -> input.comesFrom(origin));
  }

  boolean hasRejections() {
    return comesFrom(input -> input.definition.equals(StreamDefinition.REJECTED_ROWS));
  }

  /** Tables count only where there is nothing else. */
  boolean isOpen() {
    boolean onlyTables = channels.stream().allMatch(input -> input.definition.isTimeless());
    return channels.stream()
        .anyMatch(input -> !input.hasEnded() && (onlyTables || !input.definition.isTimeless()));
  }

  /** Whether it has all come to an end. Tables alone have done so once their query has finished. */
  boolean isOver(boolean hasFinished) {
    return channels.stream().allMatch(input -> input.hasEnded() || input.definition.isTimeless())
        && channels.stream()
            .anyMatch(input -> input.hasEnded() && (hasFinished || !input.definition.isTimeless()));
  }

  /** Where the query's clock stops, given the greatest time of any input row. */
  long lastTime(long lastInput, ProcessingClock clock) {
    return timed().stream()
        .mapToLong(input -> input.feeder == null ? lastInput : input.feeder.lastTime(lastInput))
        .max()
        .orElse(clock.watermark());
  }
}
