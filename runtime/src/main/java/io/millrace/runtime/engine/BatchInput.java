package io.millrace.runtime.engine;

import io.millrace.api.ColumnBatch;
import io.millrace.runtime.mapping.BatchReader;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.ValueException;
import org.jspecify.annotations.Nullable;

/** Copies column batches into a stream, with one pass through the gate for each. */
final class BatchInput extends Entrance<ColumnBatch> {
  private final BatchReader reader;
  private final long[] times = new long[BatchReader.RUN];

  BatchInput(Channel channel, Services services) {
    super(channel, services);
    reader = newReader();
  }

  private BatchReader newReader() {
    return new BatchReader(channel.javaIntake(), channel.intake.shape());
  }

  @Override
  public void send(ColumnBatch batch) {
    gate.run(() -> send(batch, gate.isNested() ? newReader() : reader));
  }

  private void send(ColumnBatch batch, BatchReader run) {
    requireOpen();
    channel.readers.requireRoom();
    for (int from = 0; from < batch.size(); from += BatchReader.RUN) {
      int count = Math.min(BatchReader.RUN, batch.size() - from);
      run.read(batch, from, count);
      if (offerWhole(run, count)) {
        continue;
      }
      for (int slot = 0; slot < count; slot++) {
        requireOpen();
        String fault = run.faults[slot] == null ? faultOf(run.rows, slot) : run.faults[slot];
        if (fault != null) {
          refuse(fault, BatchReader.describe(batch, from + slot));
        } else if (gate.isNested()) {
          offerLater(run.rows, slot);
        } else {
          offer(run.rows, slot);
        }
      }
    }
  }

  /** False, with no row taken, unless they are sound and can go to shards in one piece. */
  private boolean offerWhole(BatchReader run, int count) {
    if (!channel.hasEventTime()
        || !channel.timeline().takesRuns()
        || inspects()
        || gate.isNested()) {
      return false;
    }
    requireOpen();
    for (int slot = 0; slot < count; slot++) {
      if (run.faults[slot] != null) {
        return false;
      }
      channel.setPosition(run.rows, slot, channel.nextPosition() + slot);
      times[slot] = channel.timeOf(run.rows, slot);
    }
    return channel.timeline().offerRun(run.rows, times, count);
  }

  private @Nullable String faultOf(Rows rows, int slot) {
    try {
      inspect(rows, slot);
      return null;
    } catch (ValueException e) {
      return e.getMessage();
    }
  }
}
