package io.millrace.compiler.property;

import static java.util.stream.Collectors.joining;

import io.millrace.api.Ending;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A program, its input, and how it is run.
 *
 * @param queries the definitions whose output is compared
 * @param lags whether a stream is moved back in time, behind the watermarks of the inputs
 */
record Scenario(
    String text,
    List<Definition> queries,
    Set<Feed> feeds,
    long lateness,
    List<Arrival> arrivals,
    boolean rewrites,
    Ending ending,
    boolean lags) {

  static Scenario draw(Choices choices, Set<Feature> features) {
    return draw(choices, features, RandomProgram::drawQuery);
  }

  static Scenario draw(
      Choices choices, Set<Feature> features, Function<RandomProgram, Definition> query) {
    RandomProgram program = new RandomProgram(choices, features);
    choices.part("program", () -> query.apply(program));
    long lateness = choices.of(0L, 2 * Window.SECOND, 0L, 9 * Window.SECOND);
    Set<Feed> feeds = program.feeds();
    return new Scenario(
        feeds.stream().map(feed -> feed.statement(lateness) + "\n").collect(joining())
            + program.statements(),
        program.queries(),
        feeds,
        lateness,
        choices.part(
            "input", () -> new RandomInput(choices, lateness, program.spansDays).draw(feeds)),
        !choices.oneIn(3),
        choices.of(Ending.DRAIN, Ending.AT_LAST_ROW),
        program.lags());
  }

  Scenario withRewrites(boolean areOn) {
    return new Scenario(text, queries, feeds, lateness, arrivals, areOn, ending, lags);
  }

  Scenario with(String statements) {
    return new Scenario(
        text + statements, queries, feeds, lateness, arrivals, rewrites, ending, lags);
  }

  /** As if the input had ended after so many rows. */
  Scenario upTo(int count, Ending end) {
    return new Scenario(
        text, queries, feeds, lateness, arrivals.subList(0, count), rewrites, end, lags);
  }

  Scenario withoutHeartbeats() {
    List<Arrival> rows =
        arrivals.stream()
            .map(one -> new Arrival(one.feed(), one.change(), Optional.empty(), one.restarts()))
            .toList();
    return new Scenario(text, queries, feeds, lateness, rows, rewrites, ending, lags);
  }

  /** The greatest time of any row, or 0 if none has a time. */
  long lastTime() {
    return arrivals.stream()
        .mapToLong(arrival -> arrival.change().time())
        .filter(time -> time != Change.BEFORE_TIME)
        .max()
        .orElse(0);
  }

  @Override
  public String toString() {
    return "millrace.seed=%d, rewrites %s%n%s%s%nend of input: %s"
        .formatted(
            Drawn.SEED,
            rewrites ? "on" : "off",
            text,
            arrivals.stream().map(Arrival::toString).collect(joining("\n")),
            ending);
  }
}
