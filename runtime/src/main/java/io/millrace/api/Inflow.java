package io.millrace.api;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;

/** Sends what a publisher gives, and asks for more only as the engine takes it. */
final class Inflow<T> implements Flow.Subscriber<T> {
  private static final int BATCH = 128;

  final CompletableFuture<Void> done = new CompletableFuture<>();
  private final Input<T> input;
  private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();

  /** Only the publisher's own end needs no cancelling, and must not get any. */
  private volatile boolean isOver;

  private long received;

  Inflow(Input<T> input) {
    this.input = input;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // cancel does not throw
  public void onSubscribe(Flow.Subscription given) {
    if (!subscription.complete(Objects.requireNonNull(given))) {
      given.cancel();
      return;
    }
    done.whenComplete((result, fault) -> {
      if (!isOver) {
        given.cancel();
      }
    });
    given.request(2 * BATCH);
  }

  @Override
  public void onNext(T row) {
    Objects.requireNonNull(row, "the row is null");
    if (done.isDone()) {
      return;
    }
    try {
      input.send(row);
    } catch (RuntimeException e) {
      done.completeExceptionally(e);
      return;
    }
    if (++received % BATCH == 0) {
      subscription.join().request(BATCH);
    }
  }

  @Override
  public void onError(Throwable fault) {
    Objects.requireNonNull(fault);
    isOver = true;
    done.completeExceptionally(fault);
  }

  @Override
  public void onComplete() {
    isOver = true;
    done.complete(null);
  }
}
