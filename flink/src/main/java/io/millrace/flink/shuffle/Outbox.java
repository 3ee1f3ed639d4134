package io.millrace.flink.shuffle;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.shard.Router;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gathers one sender's rows for one input of its reader. They leave in rounds: a batch for every
 * shard in turn, empty or not, so a task has all of a round once its last shard has its batch.
 */
public final class Outbox {
  /** Fewer rows to a batch would cost more in Flink than in the query. */
  private static final int ROWS_A_SHARD = 256;

  private static final int LEAST_ROWS = 4096;

  /** A task has a run of shards, so one round and the next should be far apart. */
  private static final int SCATTER = 0x9E3779B9;

  private final int input;
  private final Shape shape;
  private final @Nullable Router router;
  private final boolean sorts;
  private final Consumer<Batch> wire;
  private final Batch[] batches;
  private final int limit;
  private @Nullable Progress sent;
  private int size;
  private int rounds;

  /** Takes the rows that may go to any shard, until the next round. */
  private int anyShard;

  public Outbox(
      int input,
      Shape shape,
      int shards,
      @Nullable Router router,
      boolean sorts,
      Consumer<Batch> wire) {
    this.input = input;
    this.shape = shape;
    this.router = router;
    this.sorts = sorts;
    this.wire = wire;
    batches = new Batch[shards];
    for (int shard = 0; shard < shards; shard++) {
      batches[shard] = new Batch(input, shard, shape, 0);
    }
    limit = Math.max(LEAST_ROWS, router == null ? 0 : shards * ROWS_A_SHARD);
  }

  /** Returns whether it is time for a round. */
  public boolean add(long time, long order, int sign, Rows rows, int slot) {
    int shard =
        router == null || sign == 0
            ? anyShard
            : Router.shardOf(router.hash(rows, slot), batches.length);
    batches[shard].add(time, order, sign, rows, slot);
    return ++size >= limit;
  }

  /** Sends a round, unless there is no news. */
  public void send(Progress progress) {
    if (size == 0 && progress.equals(sent)) {
      return;
    }
    for (int shard = 0; shard < batches.length; shard++) {
      Batch batch = sorts ? batches[shard].sorted() : batches[shard];
      batches[shard] = new Batch(input, shard, shape, batch.size + batch.size / 4);
      batch.progress = progress;
      wire.accept(batch);
    }
    anyShard = Router.shardOf(++rounds * SCATTER, batches.length);
    sent = progress;
    size = 0;
  }
}
