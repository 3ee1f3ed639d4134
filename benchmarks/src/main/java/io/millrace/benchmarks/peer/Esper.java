package io.millrace.benchmarks.peer;

import com.espertech.esper.common.client.EPCompiled;
import com.espertech.esper.common.client.EventSender;
import com.espertech.esper.common.client.configuration.Configuration;
import com.espertech.esper.common.client.util.AccessorStyle;
import com.espertech.esper.compiler.client.CompilerArguments;
import com.espertech.esper.compiler.client.EPCompileException;
import com.espertech.esper.compiler.client.EPCompilerProvider;
import com.espertech.esper.runtime.client.EPDeployException;
import com.espertech.esper.runtime.client.EPEventService;
import com.espertech.esper.runtime.client.EPRuntime;
import com.espertech.esper.runtime.client.EPRuntimeProvider;
import com.espertech.esper.runtime.client.EPStatement;
import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Embedded;
import io.millrace.benchmarks.workload.Fee;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Trade;
import io.millrace.benchmarks.workload.Workload;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Esper with event senders, subscribers, external time, no locks and no ordering of dispatch. */
public final class Esper extends Embedded {
  /** These cases need no clock, so Esper is spared the cost of moving it. */
  private static final Set<Workload> TIMELESS =
      EnumSet.of(Workload.W1, Workload.W5, Workload.W7, Workload.W10, Workload.LOOKUP);

  private static final String EACH_SECOND = "create context EachSecond start @now end after 1 sec;";

  private final EPRuntime runtime;
  private final EPEventService events;
  private final EventSender trades;
  private final EventSender orders;
  private final boolean timed;

  /** Starts the market's case. */
  public Esper(Market market, Checksum out) {
    super(market);
    Configuration configuration = configuration();
    timed = !TIMELESS.contains(market.workload());
    runtime = EPRuntimeProvider.getDefaultRuntime(configuration);
    events = runtime.getEventService();
    events.advanceTime(now());
    List<EPStatement> statements = deploy(text(market), configuration);
    Subscriber subscriber = new Subscriber(out);
    statements
        .subList(market.workload() == Workload.W10 ? 0 : statements.size() - 1, statements.size())
        .forEach(statement -> statement.setSubscriber(subscriber));
    trades = events.getEventSender("Trades");
    orders = events.getEventSender("Orders");
    if (market.workload() == Workload.LOOKUP) {
      market.fees().forEach(events.getEventSender("Fee")::sendEvent);
    }
  }

  /** The statements of a case, of which the last gives the results; in W10, all do. */
  private static String text(Market market) {
    Workload workload = market.workload();
    return switch (workload) {
      case W1 -> "select symbol, qty, price * qty from Trades(qty > 900)";
      case W2 ->
          EACH_SECOND
              + """
              context EachSecond
              select symbol, count(*), sum(qty), avg(price), min(price), max(price)
              from Trades group by symbol output snapshot when terminated\
              """;
      case W3 ->
          EACH_SECOND
              + """
              context EachSecond insert into Slices
              select symbol, count(*) as n, sum(qty) as volume, sum(price) as total,
                min(price) as lo, max(price) as hi
              from Trades group by symbol output snapshot when terminated;
              select symbol, sum(n), sum(volume), sum(total) / sum(n), min(lo), max(hi)
              from Slices#groupwin(symbol)#length(60) group by symbol\
              """;
      case W4 ->
          "select symbol, avg(price), max(price) from Trades#time(%d usec) group by symbol"
              .formatted(Workload.W4_RANGE_MICROS);
      case W5 ->
          "select symbol, avg(price) from Trades#groupwin(symbol)#length(100) group by symbol";
      case W6 ->
          """
          select t.account, o.qty, t.price + o.price
          from Trades#time(1 sec) t, Orders#time(1 sec) o where t.account = o.account\
          """;
      case W7 ->
          """
          select symbol, prices from Trades match_recognize (
            partition by symbol
            measures A.symbol as symbol, A.price + last(B.price) + last(C.price) as prices
            after match skip past last row
            pattern (A B+ C+ D)
            define B as B.price < prev(B.price), C as C.price > prev(C.price),
              D as D.price < prev(D.price))\
          """;
      case W8 ->
          EACH_SECOND
              + """
              context EachSecond select symbol, sum(qty) as volume from Trades group by symbol
              output snapshot when terminated order by volume desc limit 10\
              """;
      case W9 ->
          "select account, countever(*) from Trades#time(2 sec) group by account having count(*) = 0";
      case W10 ->
          market.rules(Market.SYMBOLS).stream()
              .map(rule ->
                  "select symbol, qty, price from Trades(symbol = '%s' and price > %s);\n"
                      .formatted(rule.symbol(), rule.above()))
              .collect(Collectors.joining());
      case LOOKUP ->
          """
          create table Fees(account long primary key, rate double);
          insert into Fees select account, rate from Fee;
          select symbol, qty, price * Fees[account].rate from Trades\
          """;
      default -> throw new IllegalArgumentException("not written for Esper: " + workload);
    };
  }

  /** The settings of every case. */
  public static Configuration configuration() {
    Configuration configuration = new Configuration();
    var common = configuration.getCommon();
    common.getEventMeta().setDefaultAccessorStyle(AccessorStyle.PUBLIC);
    common.getTimeSource().setTimeUnit(TimeUnit.MICROSECONDS);
    common.addEventType("Trades", Trade.class);
    common.addEventType("Orders", Trade.class);
    common.addEventType("Fee", Fee.class);
    configuration.getCompiler().getByteCode().setAllowSubscriber(true);
    configuration.getRuntime().getExecution().setDisableLocking(true);
    var threading = configuration.getRuntime().getThreading();
    threading.setInternalTimerEnabled(false);
    threading.setListenerDispatchPreserveOrder(false);
    threading.setInsertIntoDispatchPreserveOrder(false);
    threading.setNamedWindowConsumerDispatchPreserveOrder(false);
    return configuration;
  }

  private List<EPStatement> deploy(String text, Configuration configuration) {
    try {
      EPCompiled compiled =
          EPCompilerProvider.getCompiler().compile(text, new CompilerArguments(configuration));
      return List.of(runtime.getDeploymentService().deploy(compiled).getStatements());
    } catch (EPCompileException | EPDeployException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  protected void trade(Trade trade) {
    trades.sendEvent(trade);
  }

  @Override
  protected void order(Trade order) {
    orders.sendEvent(order);
  }

  @Override
  protected void advance(long micros) {
    if (timed) {
      events.advanceTime(micros);
    }
  }

  @Override
  public void close() {
    runtime.destroy();
  }

  /** Esper calls the overload that fits the select list. */
  public record Subscriber(Checksum out) {
    public void update(String symbol, Integer qty, Double value) {
      out.add(symbol, qty, value);
    }

    public void update(String symbol, Long n, Integer volume, Double mean, Double lo, Double hi) {
      out.add(symbol, n + volume, mean + lo + hi);
    }

    public void update(String symbol, Double mean, Double hi) {
      out.add(symbol, 0, mean + hi);
    }

    public void update(String symbol, Double mean) {
      out.add(symbol, 0, mean);
    }

    public void update(Long account, Integer qty, Double prices) {
      out.add(account, qty, prices);
    }

    public void update(Long account, Long n) {
      out.add(account, n, 0);
    }

    public void update(String symbol, Integer volume) {
      out.add(symbol, volume, 0);
    }
  }
}
