package io.millrace.benchmarks.nexmark;

import io.millrace.benchmarks.nexmark.Event.Auction;
import io.millrace.benchmarks.nexmark.Event.Bid;
import io.millrace.benchmarks.nexmark.Event.Person;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Seeded events in time order, after the published Nexmark model: of every 50, one is a person,
 * three are auctions and the rest are bids. Text is drawn from pools, so that millions of events
 * fit in memory.
 */
final class Generator {
  private static final int ROUND = 50;
  private static final int AUCTIONS_PER_ROUND = 3;
  private static final int EVENTS_PER_MILLI = 10;
  private static final int FIRST_ID = 1_000;
  private static final int FIRST_CATEGORY = 10;
  private static final int CATEGORIES = 5;
  private static final int ACTIVE_PEOPLE = 1_000;
  private static final int OPEN_AUCTIONS = 100;

  /** On average an auction lasts until {@link #OPEN_AUCTIONS} more have opened. */
  private static final int MEAN_AUCTION_MILLIS =
      OPEN_AUCTIONS * ROUND / AUCTIONS_PER_ROUND / EVENTS_PER_MILLI;

  /** One person or auction in so many has a turn at being hot. */
  private static final int HOT_EVERY = 100;

  /** An event may name one of so many people or auctions that are yet to come. */
  private static final int LEAD = 10;

  private static final int POOL = 10_000;
  private static final List<String> STATES = List.of("AZ", "CA", "ID", "OR", "WA", "WY");
  private static final List<String> HOT_CHANNELS = List.of("Apple", "Google", "Facebook", "Baidu");

  private record Channel(String name, String url) {}

  private final SplittableRandom random = new SplittableRandom(2002);
  private final List<String> words = pool(i -> letters(3, 20));
  private final List<String> shortTexts = pool(i -> letters(54, 82));
  private final List<String> personPadding = pool(i -> letters(110, 160));
  private final List<String> auctionPadding = pool(i -> letters(300, 440));
  private final List<Channel> hotChannels =
      HOT_CHANNELS.stream().map(name -> new Channel(name, url())).toList();
  private final List<Channel> channels =
      pool(i -> new Channel("channel-" + i, url() + (chance(9, 10) ? "&channel_id=" + i : "")));

  /** Fifteen seconds before midnight, so that a short run has two days. */
  private Instant now = Instant.parse("2024-03-01T23:59:45Z");

  private long events;
  private long people;
  private long auctions;

  private Generator() {}

  /** The first events; always the same ones. */
  static Stream<Event> events(int count) {
    Generator generator = new Generator();
    return IntStream.range(0, count).mapToObj(i -> generator.next());
  }

  private Event next() {
    long place = events % ROUND;
    Event event = place == 0 ? person() : place <= AUCTIONS_PER_ROUND ? auction() : bid();
    if (++events % EVENTS_PER_MILLI == 0) {
      now = now.plusMillis(1);
    }
    return event;
  }

  private Person person() {
    return new Person(
        FIRST_ID + people++,
        any(words),
        any(words),
        any(words),
        any(words),
        any(STATES),
        now,
        any(personPadding));
  }

  private Auction auction() {
    long opening = price();
    return new Auction(
        FIRST_ID + auctions++,
        any(words),
        any(shortTexts),
        opening,
        opening + price(),
        now,
        now.plusMillis(1 + random.nextLong(2L * MEAN_AUCTION_MILLIS)),
        chance(3, 4) ? hot(people) : recent(people, ACTIVE_PEOPLE),
        FIRST_CATEGORY + random.nextLong(CATEGORIES),
        any(auctionPadding));
  }

  private Bid bid() {
    Channel channel = any(chance(1, 2) ? hotChannels : channels);
    long auction = chance(1, 2) ? hot(auctions) : recent(auctions, OPEN_AUCTIONS);
    // The hot bidder is the person after the hot seller.
    long bidder = chance(3, 4) ? hot(people) + 1 : recent(people, ACTIVE_PEOPLE);
    return new Bid(auction, bidder, price(), channel.name(), channel.url(), now, any(shortTexts));
  }

  private static long hot(long soFar) {
    return FIRST_ID + (soFar - 1) / HOT_EVERY * HOT_EVERY;
  }

  private long recent(long soFar, int among) {
    return FIRST_ID + random.nextLong(Math.max(0, soFar - among), soFar + LEAD);
  }

  /** From a dollar to a million, with each power of ten as likely as the next. */
  private long price() {
    return Math.round(100 * StrictMath.pow(10, 6 * random.nextDouble()));
  }

  private String url() {
    return "https://www.example.com/%s/%s/%s/item.htm?query=1"
        .formatted(letters(3, 5), letters(3, 5), letters(3, 5));
  }

  private String letters(int least, int most) {
    int[] letters = random.ints(random.nextInt(least, most + 1), 'a', 'z' + 1).toArray();
    return new String(letters, 0, letters.length);
  }

  private boolean chance(int times, int in) {
    return random.nextInt(in) < times;
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static <T> List<T> pool(IntFunction<T> member) {
    return IntStream.range(0, POOL).mapToObj(member).toList();
  }
}
