package io.millrace.flink.operator;

import io.millrace.flink.shuffle.Batch;
import io.millrace.flink.shuffle.BatchCodec;
import io.millrace.flink.shuffle.Inbox;
import io.millrace.runtime.value.Ticks;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** One shard with the rows that wait for it: all that moves to another task when a job rescales. */
final class KeyGroup {
  final Work work;

  private final Inbox inbox = new Inbox();

  /** Rows that need no order, and wait only for a table. */
  private final List<Batch> waiting = new ArrayList<>();

  KeyGroup(Work.Recipe recipe, Work.Host host) throws IOException {
    work = recipe.make(host, null);
  }

  /** Reads what {@link #save} wrote. */
  KeyGroup(Work.Recipe recipe, Work.Host host, BatchCodec codec, DataInputStream in)
      throws IOException {
    inbox.restore(codec, in);
    for (int left = in.readInt(); left > 0; left--) {
      waiting.add(codec.read(in));
    }
    work = recipe.make(host, in);
  }

  void take(Batch batch, Station.Input input, boolean isLoading) {
    if (input.isSorted()) {
      inbox.add(batch);
    } else if (isLoading && input.hold() != Station.Hold.EVERYTHING) {
      waiting.add(batch);
    } else {
      batch.give(work);
    }
  }

  /** Only once the tables are complete. */
  void advance(long settled, long watermark) {
    release(settled);
    work.advance(watermark);
  }

  void end(long greatest) {
    work.stopAt(greatest);
    release(Ticks.NEVER);
    work.end();
  }

  private void release(long limit) {
    waiting.forEach(batch -> batch.give(work));
    waiting.clear();
    inbox.release(limit, work);
  }

  /** The work comes last, since an engine reads to the end of its bytes. */
  void save(BatchCodec codec, DataOutputStream out) throws IOException {
    inbox.save(codec, out);
    out.writeInt(waiting.size());
    for (Batch batch : waiting) {
      codec.write(batch, out);
    }
    work.save(out);
  }
}
