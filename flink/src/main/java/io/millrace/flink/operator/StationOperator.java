package io.millrace.flink.operator;

import io.millrace.api.EngineOptions;
import io.millrace.api.Rejection;
import io.millrace.flink.shuffle.Batch;
import io.millrace.flink.shuffle.BatchCodec;
import io.millrace.flink.shuffle.Progress;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.value.Ticks;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.KeyGroupStatePartitionStreamProvider;
import org.apache.flink.runtime.state.KeyedStateCheckpointOutputStream;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.jspecify.annotations.Nullable;

/**
 * Runs the shards of a station that fall to one task. Each key group is a shard, and is saved as
 * one block of raw keyed state, so Flink rescales by dealing out whole blocks.
 */
@SuppressWarnings("NullAway.Init") // Flink calls initializeState before all else
public final class StationOperator extends AbstractStreamOperator<Batch>
    implements OneInputStreamOperator<Batch, Batch>, BoundedOneInput {
  private static final long serialVersionUID = 1;

  private final Blueprint blueprint;
  private final Station station;

  private transient Outputs outputs;
  private transient Work.Host host;
  private transient Senders senders;
  private transient KeyGroupRange range;

  /** A shard that has had no row needs none. */
  private transient @Nullable KeyGroup[] groups;

  /** What readers were last told. */
  private transient Progress progress;

  public StationOperator(Blueprint blueprint, Station station) {
    this.blueprint = blueprint;
    this.station = station;
  }

  /** Otherwise Flink would read the blocks as its own timers. */
  @Override
  protected boolean isUsingCustomRawKeyedState() {
    return true;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws IOException {
    outputs = new Outputs(blueprint, station.routes(), output, getMetricGroup());
    Memory memory = new Memory(new EngineOptions().stateLimit());
    host = new Work.Host(blueprint, memory, this::give, outputs::reject);
    senders = new Senders(station.inputs());
    progress = progress(Ticks.DAWN, Progress.State.ACTIVE);
    range =
        station.isChained()
            ? KeyGroupRange.of(0, 0)
            : KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
                station.shards(), progress.senders(), progress.sender());
    groups = new KeyGroup[range.getNumberOfKeyGroups()];
    if (!station.isChained()) {
      restore(context.getRawKeyedStateInputs());
    }
    if (station.shards() == 1) {
      group(0);
    }
  }

  private void restore(Iterable<KeyGroupStatePartitionStreamProvider> blocks) throws IOException {
    BatchCodec codec = new BatchCodec();
    for (KeyGroupStatePartitionStreamProvider saved : blocks) {
      // The stream goes on with the next key group, so each block says how long it is.
      DataInputStream stream = new DataInputStream(saved.getStream());
      byte[] block = new byte[stream.readInt()];
      stream.readFully(block);
      DataInputStream in = Blocks.open(blueprint, block);
      senders.restore(in);
      if (in.readBoolean()) {
        groups[saved.getKeyGroupId() - range.getStartKeyGroup()] =
            new KeyGroup(station.work(), host, codec, in);
      }
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    if (station.isChained()) {
      return;
    }
    KeyedStateCheckpointOutputStream stream = context.getRawKeyedOperatorStateOutput();
    BatchCodec codec = new BatchCodec();
    for (int shard : range) {
      KeyGroup group = groups[shard - range.getStartKeyGroup()];
      byte[] block =
          Blocks.write(
              blueprint,
              out -> {
                senders.save(out);
                out.writeBoolean(group != null);
                if (group != null) {
                  group.save(codec, out);
                }
              });
      stream.startNewKeyGroup(shard);
      new DataOutputStream(stream).writeInt(block.length);
      stream.write(block);
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Flink stops the timer with the task
  public void open() {
    if (station.inputs().stream().noneMatch(input -> input.hold() == Station.Hold.TIME)) {
      getProcessingTimeService()
          .scheduleWithFixedDelay(_ -> tick(), 0, EntranceOperator.ROUND_MILLIS);
    }
  }

  private void tick() {
    if (!senders.isLoading()) {
      present().forEach(group -> group.work.tick());
      advance();
    }
  }

  private KeyGroup group(int shard) throws IOException {
    KeyGroup group = groups[shard - range.getStartKeyGroup()];
    if (group == null) {
      group = new KeyGroup(station.work(), host);
      group.work.advance(senders.watermark());
      groups[shard - range.getStartKeyGroup()] = group;
    }
    return group;
  }

  private List<KeyGroup> present() {
    return Arrays.stream(groups).filter(Objects::nonNull).toList();
  }

  @Override
  public void processElement(StreamRecord<Batch> element) throws IOException {
    Batch batch = element.getValue();
    for (Rejection rejection : batch.rejections) {
      group(batch.shard).work.hear(rejection);
    }
    if (batch.size() > 0) {
      group(batch.shard).take(batch, station.inputs().get(batch.input), senders.isLoading());
    }
    if (batch.shard == range.getEndKeyGroup()) {
      senders.note(batch.input, station.isChained() ? batch.progress.alone() : batch.progress);
      advance();
    }
  }

  private void advance() {
    long reached = senders.watermark();
    if (!senders.isLoading()) {
      for (KeyGroup group : present()) {
        group.advance(senders.settled(), senders.watermark());
        reached = groups.length == 1 ? group.work.watermark(senders.watermark()) : reached;
      }
    }
    long before = Clocks.toFlink(progress.watermark());
    progress = progress(reached, Progress.State.ACTIVE);
    outputs.send(progress);
    if (Clocks.toFlink(reached) > before) {
      output.emitWatermark(new Watermark(Clocks.toFlink(reached)));
    }
  }

  private void give(int of, long time, long order, int sign, Rows rows, int slot) {
    if (outputs.add(of, time, order, sign, rows, slot)) {
      outputs.send(progress);
    }
  }

  private Progress progress(long watermark, Progress.State state) {
    return new Progress(
        getRuntimeContext().getTaskInfo().getIndexOfThisSubtask(),
        getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks(),
        watermark,
        senders.greatest(),
        state);
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpoint) {
    present().forEach(group -> group.work.prepareToSave());
    outputs.send(progress);
  }

  /** Time comes with the batches. */
  @Override
  public void processWatermark(Watermark mark) {}

  /** A keyed station's watermark goes on without its idle senders, so it is never idle itself. */
  @Override
  public void processWatermarkStatus(WatermarkStatus status) {
    if (station.isChained()) {
      output.emitWatermarkStatus(status);
    }
  }

  /** A checkpoint may follow, and must hold nothing that would be reported again. */
  @Override
  public void endInput() {
    for (KeyGroup group : present()) {
      group.end(senders.greatest());
      Tally.add(group.work.account(), getRuntimeContext());
    }
    Arrays.fill(groups, null);
    progress = progress(progress.watermark(), Progress.State.ENDED);
    outputs.send(progress);
    output.emitWatermark(Watermark.MAX_WATERMARK);
  }
}
