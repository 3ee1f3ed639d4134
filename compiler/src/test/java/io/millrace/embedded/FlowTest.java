package io.millrace.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Change;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.Input;
import io.millrace.api.Query;
import io.millrace.api.RejectedRowException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class FlowTest {
  public record Count(long n) {}

  @AutoClose private final Engine engine = Millrace.newEngine();
  private final Input<Count> input = engine.registerStream("s", Count.class);

  private static final class Reader<T> implements Flow.Subscriber<T> {
    final List<T> rows = new CopyOnWriteArrayList<>();
    final CompletableFuture<Void> done = new CompletableFuture<>();
    Consumer<T> onRow = row -> {};
    Flow.Subscription subscription;

    Reader(Flow.Publisher<T> publisher) {
      publisher.subscribe(this);
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
      subscription = given;
    }

    @Override
    public void onNext(T row) {
      rows.add(row);
      onRow.accept(row);
    }

    @Override
    public void onError(Throwable fault) {
      done.completeExceptionally(fault);
    }

    @Override
    public void onComplete() {
      done.complete(null);
    }
  }

  /** Returns once the sender is held up. */
  private Thread flood() {
    Thread sender =
        new Thread(() -> LongStream.range(0, 1000).forEach(n -> input.send(new Count(n))));
    sender.start();
    while (sender.getState() != Thread.State.WAITING) {
      assertThat(sender.isAlive()).isTrue();
      Thread.onSpinWait();
    }
    return sender;
  }

  @Test
  void aSubscriberThatAsksForNothingPausesTheSenderButNotTheEngine() throws InterruptedException {
    Query query = engine.query("SELECT n FROM s");
    Reader<Count> reader = new Reader<>(query.publisher(Count.class));
    Thread sender = flood();
    assertThat(query.status().rowsOut()).isEqualTo(257);

    reader.onRow = row -> query.waitsFor();
    reader.subscription.request(Long.MAX_VALUE);
    sender.join();
    engine.endInput(Ending.AT_LAST_ROW);
    assertThat(reader.done).isCompleted();
    assertThat(reader.rows).isEqualTo(LongStream.range(0, 1000).mapToObj(Count::new).toList());
  }

  @Test
  void cancellingFreesTheSender() throws InterruptedException {
    Reader<Count> reader = new Reader<>(engine.query("SELECT n FROM s").publisher(Count.class));
    Thread sender = flood();
    reader.subscription.cancel();
    sender.join();
    assertThat(reader.rows).isEmpty();
  }

  @Test
  void aChangelogStartsWithItsPresentRowsHoweverMany() {
    Query query = engine.query("SELECT n FROM s [ROWS 1000]");
    LongStream.range(0, 1000).forEach(n -> input.send(new Count(n)));
    assertThatThrownBy(() -> query.publisher(Count.class)).hasMessageContaining("changelog");

    Reader<Change<Count>> reader = new Reader<>(query.changePublisher(Count.class));
    reader.subscription.request(2000);
    input.send(new Count(1000));
    query.close();
    assertThat(reader.rows)
        .hasSize(1002)
        .filteredOn(Change::isRetraction)
        .map(Change::row)
        .containsExactly(new Count(0));
    assertThat(reader.done).isCompleted();
  }

  @Test
  void oneEngineFeedsAnother() {
    try (Engine next = Millrace.newEngine()) {
      CompletableFuture<Void> sent =
          next.registerStream("t", Count.class)
              .sendAll(engine.query("SELECT n * 2 AS n FROM s").publisher(Count.class));
      Query total = next.query("SELECT SUM(n) AS n FROM t");
      LongStream.rangeClosed(1, 1000).forEach(n -> input.send(new Count(n)));
      engine.endInput(Ending.AT_LAST_ROW);
      assertThat(sent).isCompleted();
      assertThat(total.snapshot(Count.class)).containsExactly(new Count(1_001_000));
    }
  }

  @Test
  void aRowThatIsRejectedEndsTheFlowWithItsCause() {
    try (SubmissionPublisher<Map<String, ?>> rows = new SubmissionPublisher<>(Runnable::run, 16)) {
      CompletableFuture<Void> sent = engine.input("s").sendAll(rows);
      rows.submit(Map.of("n", "many"));
      assertThatThrownBy(sent::join).hasCauseInstanceOf(RejectedRowException.class);
      assertThat(rows.hasSubscribers()).isFalse();
    }
  }
}
