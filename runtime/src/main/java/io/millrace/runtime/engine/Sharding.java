package io.millrace.runtime.engine;

import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.shard.Host;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An engine's parallelism: which queries run as shards, the threads that they share, and what they
 * have yet to deliver in the call in hand.
 */
final class Sharding {

  private static final int IDLE_SECONDS = 10;

  final int shards;
  private final Gate gate;
  private final Queue<Runnable> due = new ArrayDeque<>();
  private final List<ThreadPoolExecutor> threads = new ArrayList<>();

  Sharding(int shards, Gate gate) {
    this.shards = shards;
    this.gate = gate;
  }

  /** Null if the query, whose own stage that is, is to run as shards. */
  @Nullable String whyOnOneThread(CompiledProgram program, QueryDefinition query, Stage whole) {
    if (shards == 1) {
      return "the parallelism is 1";
    } else if (!query.needsOrder()) {
      return "each row is dealt with as it comes, which costs less than a change of thread";
    }
    boolean canBeSpared = !query.guards().isEmpty() || whole.summary() != null;
    if (canBeSpared && program.manifest().queries().size() > Readers.MAX_UNINDEXED) {
      return "among more than %d queries, an index or shared windows can save more than shards"
          .formatted(Readers.MAX_UNINDEXED);
    }
    return program.pieces(query).getFirst().whyInOnePlace();
  }

  /** Has the work done by {@link #settle}, at the latest before the call in hand returns. */
  void beforeReturn(Runnable work) {
    due.add(work);
    gate.defer(this::settle);
  }

  /** Whether shards hold rows whose results have not been delivered. */
  boolean isBusy() {
    return !due.isEmpty();
  }

  /** Waits for all shards, and delivers their results. Not for a listener. */
  void settle() {
    for (Runnable work = due.poll(); work != null; work = due.poll()) {
      work.run();
    }
  }

  /** One for each shard. It runs only while it has had work of late. */
  List<? extends Executor> threads() {
    while (threads.size() < shards) {
      ThreadPoolExecutor thread =
          new ThreadPoolExecutor(
              0,
              1,
              IDLE_SECONDS,
              TimeUnit.SECONDS,
              new LinkedBlockingQueue<>(),
              work -> Metronome.daemon("shard", work));
      threads.add(thread);
    }
    return threads;
  }

  void close() {
    threads.forEach(ThreadPoolExecutor::shutdown);
  }

  /** What a query's shards need of it and of the engine. */
  Host hostOf(RunningQuery query, CompiledProgram program, Stage.Context context, long stateLimit) {
    return new Host(
        program,
        query.definition,
        context,
        shards,
        stateLimit,
        threads(),
        work -> beforeReturn(() -> query.guard(work)),
        query::report,
        (input, rows, slot) -> query.ports.get(input).placeOf(rows, slot));
  }
}
