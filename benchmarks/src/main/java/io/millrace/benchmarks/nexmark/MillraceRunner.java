package io.millrace.benchmarks.nexmark;

import io.millrace.Millrace;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Input;
import io.millrace.api.Program;
import io.millrace.api.Row;
import io.millrace.benchmarks.nexmark.Event.Auction;
import io.millrace.benchmarks.nexmark.Event.Bid;
import io.millrace.benchmarks.nexmark.Event.Label;
import io.millrace.benchmarks.nexmark.Event.Person;
import io.millrace.benchmarks.workload.Resources;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The examples through the public API: a thread-confined engine, records in, a reused row out. */
final class MillraceRunner implements Runner {
  private final Event[] events;
  private final Map<String, Program> programs = new HashMap<>();

  MillraceRunner(int count) {
    events = Generator.events(count).toArray(Event[]::new);
  }

  @Override
  public Digest check(String query, int count) {
    Digest digest = new Digest(query);
    run(
        query,
        count,
        new Meter(count),
        row -> digest.add(row.isRetraction(), row.columns().size(), row::get));
    return digest;
  }

  @Override
  public void time(String query, Meter meter) {
    run(query, events.length, meter, row -> {});
  }

  private void run(String query, int count, Meter meter, Consumer<Row> listener) {
    Program program =
        programs.computeIfAbsent(
            query,
            name ->
                Millrace.compile(
                    Resources.text("nexmark/streams.cql")
                        + Resources.text("nexmark/" + name + ".cql")));
    try (Engine engine = Millrace.newEngine(new EngineOptions().threadConfined())) {
      engine.deploy(program).queries().get(0).subscribeToReusedRow(listener);
      if (query.equals("q13")) {
        IntStream.range(0, Label.COUNT)
            .mapToObj(Label::of)
            .forEach(engine.input("side_input", Label.class)::send);
      }
      Input<Person> people = engine.input("person", Person.class);
      Input<Auction> auctions = engine.input("auction", Auction.class);
      Input<Bid> bids = engine.input(Runner.isByArrival(query) ? "arriving_bid" : "bid", Bid.class);
      for (int first = 0; first < count; first += Meter.CHUNK) {
        sendChunk(first, people, auctions, bids);
        meter.sent(first + Meter.CHUNK);
      }
      engine.endInput(Ending.AT_LAST_ROW);
    }
  }

  private void sendChunk(
      int first, Input<Person> people, Input<Auction> auctions, Input<Bid> bids) {
    for (int i = first; i < first + Meter.CHUNK; i++) {
      Event event = events[i];
      if (event instanceof Bid bid) {
        bids.send(bid);
      } else if (event instanceof Auction auction) {
        auctions.send(auction);
      } else {
        people.send((Person) event);
      }
    }
  }
}
