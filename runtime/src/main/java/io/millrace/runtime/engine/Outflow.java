package io.millrace.runtime.engine;

import io.millrace.api.ListenerException;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.Flow;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A query's results on their way to one Flow subscriber. They are handed over outside the gate, by
 * the thread that made them or the one that asks for them. A thread that leaves too many behind
 * waits there too, so the subscriber can always call the engine.
 */
final class Outflow<T> implements Flow.Subscription, Results.Listener, Gate.Errand {
  private static final int BUFFER = 256;

  private final Supplier<RunningQuery> query;
  private final Function<ResultRow, T> convert;
  private final Gate gate;
  private final ArrayDeque<T> rows = new ArrayDeque<>();

  /** Null once it has cancelled, or has had its last signal. */
  private Flow.@Nullable Subscriber<? super T> subscriber;

  /** The thread that signals to the subscriber now. */
  private @Nullable Thread courier = Thread.currentThread();

  private long demand;
  private boolean isDue;
  private boolean hasEnded;
  private @Nullable Throwable fault;

  private Outflow(
      Supplier<RunningQuery> query,
      Function<ResultRow, T> convert,
      Gate gate,
      Flow.Subscriber<? super T> subscriber) {
    this.query = query;
    this.convert = convert;
    this.gate = gate;
    this.subscriber = Objects.requireNonNull(subscriber, "the subscriber is null");
  }

  static <T> Flow.Publisher<T> publisher(
      Supplier<RunningQuery> query, Function<ResultRow, T> convert, Gate gate) {
    return subscriber -> {
      Outflow<T> flow = new Outflow<>(query, convert, gate, subscriber);
      gate.run(flow::attach);
      flow.deliver(() -> subscriber.onSubscribe(flow));
    };
  }

  private void attach() {
    RunningQuery running = query.get();
    if (running.isRunning()) {
      running.results.add(this);
    }
    if (!running.isRunning() || running.hasFinished()) {
      ended();
    }
  }

  @Override
  public synchronized void accept(ResultRow row) {
    if (subscriber == null || hasEnded) {
      query.get().results.remove(this);
      return;
    }
    try {
      rows.add(convert.apply(row));
      schedule();
    } catch (RuntimeException e) {
      end(e);
    }
  }

  /** A query that fails has its fault only after it has stopped. */
  @Override
  public void ended() {
    gate.defer(() -> end(query.get().fault()));
  }

  private synchronized void end(@Nullable Throwable cause) {
    if (!hasEnded) {
      hasEnded = true;
      fault = cause;
      notifyAll();
      schedule();
    }
  }

  private void schedule() {
    if (!isDue) {
      isDue = true;
      gate.deferOutside(this);
    }
  }

  @Override
  public void request(long count) {
    synchronized (this) {
      if (count > 0) {
        demand = demand + count < 0 ? Long.MAX_VALUE : demand + count;
      } else {
        rows.clear();
        hasEnded = true;
        fault = new IllegalArgumentException("a request must be above 0 (rule 3.9), not " + count);
        notifyAll();
      }
    }
    deliverUnlessBusy();
  }

  /** It leaves the query at the next row, as a confined engine is closed to other threads. */
  @Override
  public synchronized void cancel() {
    subscriber = null;
    rows.clear();
    notifyAll();
  }

  @Override
  public void run() {
    synchronized (this) {
      isDue = false;
    }
    deliverUnlessBusy();
  }

  @Override
  public synchronized void await() throws InterruptedException {
    while (rows.size() > BUFFER && !hasEnded && courier != Thread.currentThread()) {
      wait();
    }
  }

  private void deliverUnlessBusy() {
    synchronized (this) {
      if (courier != null) {
        return;
      }
      courier = Thread.currentThread();
    }
    deliver(next());
  }

  private void deliver(@Nullable Runnable first) {
    try {
      for (Runnable signal = first; signal != null; signal = next()) {
        signal.run();
      }
    } catch (RuntimeException | AssertionError e) {
      cancel();
      throw new ListenerException("a Flow subscriber", e);
    }
  }

  /** The signal that is due. If there is none, this thread is the courier no longer. */
  private synchronized @Nullable Runnable next() {
    Flow.Subscriber<? super T> to = subscriber;
    if (to != null && demand > 0 && !rows.isEmpty()) {
      demand--;
      T row = rows.remove();
      if (rows.size() == BUFFER) {
        notifyAll();
      }
      return () -> to.onNext(row);
    } else if (to != null && hasEnded && rows.isEmpty()) {
      subscriber = null;
      Throwable cause = fault;
      return cause == null ? to::onComplete : () -> to.onError(cause);
    }
    courier = null;
    return null;
  }
}
