package io.millrace.benchmarks.nexmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.benchmarks.nexmark.Event.Auction;
import io.millrace.benchmarks.nexmark.Event.Bid;
import io.millrace.benchmarks.nexmark.Event.Person;
import io.millrace.benchmarks.peer.Flink;
import io.millrace.benchmarks.workload.Resources;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Flink SQL in this JVM, from its internal rows to its {@code blackhole} connector. */
public final class FlinkRunner implements Runner {
  /** Flink drops open processing-time windows at the end of input, so a check outwaits them. */
  private static final Duration LAST_WINDOW = Duration.ofSeconds(12);

  /** Flink serialises sources and sinks, so they reach their run through a static field. */
  private static volatile @Nullable Run current;

  record Run(List<RowData> rows, int count, Meter meter, Duration linger, Digest digest) {}

  private final Map<String, StringData> texts = new HashMap<>();
  private final List<RowData> rows;

  FlinkRunner(int count) {
    rows = Generator.events(count).map(this::row).toList();
  }

  static Run current() {
    return requireNonNull(current);
  }

  @Override
  public Digest check(String query, int count) throws Exception {
    Duration linger = Runner.isByArrival(query) ? LAST_WINDOW : Duration.ZERO;
    current = new Run(rows, count, new Meter(count), linger, new Digest(query));
    StreamExecutionEnvironment environment = Flink.environment();
    StreamTableEnvironment tables = tables(environment, query);
    tables
        .toChangelogStream(tables.from(query), Schema.newBuilder().build(), ChangelogMode.all())
        .filter(FlinkRunner::fold)
        .sinkTo(new DiscardingSink<>());
    environment.execute();
    return current().digest();
  }

  private static boolean fold(Row row) {
    boolean isRetraction =
        row.getKind() == RowKind.DELETE || row.getKind() == RowKind.UPDATE_BEFORE;
    current().digest().add(isRetraction, row.getArity(), row::getField);
    return false;
  }

  @Override
  public void time(String query, Meter meter) throws Exception {
    current = new Run(rows, rows.size(), meter, Duration.ZERO, new Digest(query));
    tables(Flink.environment(), query)
        .from(query)
        .executeInsert(TableDescriptor.forConnector("blackhole").build())
        .await();
  }

  private static StreamTableEnvironment tables(
      StreamExecutionEnvironment environment, String query) {
    StreamTableEnvironment tables = StreamTableEnvironment.create(environment);
    tables
        .getConfig()
        .set("table.exec.mini-batch.enabled", "true")
        .set("table.exec.mini-batch.allow-latency", "2 s")
        .set("table.exec.mini-batch.size", "50000");
    tables.createTemporarySystemFunction("count_char", CountChar.class);
    for (String statement : Resources.text("nexmark/flink.sql").strip().split(";", 0)) {
      if (!statement.contains("VIEW q") || statement.contains("VIEW " + query + " ")) {
        tables.executeSql(statement);
      }
    }
    return tables;
  }

  /** The function that q14 calls. */
  public static final class CountChar extends ScalarFunction {
    private static final long serialVersionUID = 1;

    public int eval(String text, String letter) {
      int count = 0;
      for (int at = text.indexOf(letter); at >= 0; at = text.indexOf(letter, at + 1)) {
        count++;
      }
      return count;
    }
  }

  /** As flink.sql declares it. */
  private RowData row(Event event) {
    GenericRowData row = new GenericRowData(5);
    int kind = event instanceof Person ? 0 : event instanceof Auction ? 1 : 2;
    row.setField(kind, details(event));
    row.setField(3, kind);
    row.setField(4, TimestampData.fromInstant(event.ts()));
    return row;
  }

  private RowData details(Event event) {
    if (event instanceof Person p) {
      return GenericRowData.of(
          p.id(),
          text(p.name()),
          text(p.email()),
          text(p.credit_card()),
          text(p.city()),
          text(p.state()),
          text(p.extra()));
    } else if (event instanceof Auction a) {
      return GenericRowData.of(
          a.id(),
          text(a.item()),
          text(a.description()),
          a.opening(),
          a.reserve(),
          TimestampData.fromInstant(a.expires()),
          a.seller(),
          a.category(),
          text(a.extra()));
    }
    Bid b = (Bid) event;
    return GenericRowData.of(
        b.auction(), b.bidder(), b.price(), text(b.channel()), text(b.url()), text(b.extra()));
  }

  private StringData text(String text) {
    return texts.computeIfAbsent(text, key -> StringData.fromBytes(key.getBytes(UTF_8)));
  }
}
