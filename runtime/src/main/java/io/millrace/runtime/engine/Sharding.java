package io.millrace.runtime.engine;

import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.QueryDefinition;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An engine's parallelism: which queries run as shards, and the threads that they share. */
final class Sharding {
  private static final int IDLE_SECONDS = 10;

  final int shards;
  private @Nullable ThreadPoolExecutor threads;

  Sharding(int shards) {
    this.shards = shards;
  }

  /**
   * A query that keeps nothing costs less than sending its rows to another thread. So does one of
   * many that an index or shared slices spare most rows.
   */
  boolean applies(CompiledProgram program, QueryDefinition query, Stage whole) {
    boolean canBeSpared = !query.guards().isEmpty() || whole.summary() != null;
    return shards > 1
        && query.needsOrder()
        && (!canBeSpared || program.manifest().queries().size() <= Readers.MAX_UNINDEXED)
        && !program.pieces(query).get(0).isInOnePlace();
  }

  Executor threads() {
    if (threads == null) {
      threads =
          new ThreadPoolExecutor(
              shards,
              shards,
              IDLE_SECONDS,
              TimeUnit.SECONDS,
              new LinkedBlockingQueue<>(),
              Sharding::newThread);
      threads.allowCoreThreadTimeOut(true);
    }
    return threads;
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "millrace-shard");
    thread.setDaemon(true);
    return thread;
  }

  void close() {
    if (threads != null) {
      threads.shutdown();
    }
  }
}
