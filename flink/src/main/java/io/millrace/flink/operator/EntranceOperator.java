package io.millrace.flink.operator;

import io.millrace.api.Account;
import io.millrace.api.EngineOptions;
import io.millrace.flink.shuffle.Batch;
import io.millrace.flink.shuffle.Progress;
import io.millrace.runtime.engine.Admission;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.value.Ticks;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.BroadcastState;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.runtime.io.AvailabilityProvider;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

/**
 * Where a stream enters. Each instance is a producer: it judges its own rows against its own
 * watermark, puts them in order, numbers them, and sends them on in rounds.
 */
@SuppressWarnings("NullAway.Init") // Flink calls initializeState before all else
public final class EntranceOperator<T> extends AbstractStreamOperator<Batch>
    implements OneInputStreamOperator<T, Batch>, BoundedOneInput {
  /** The longest that a row or a move of time waits for its round. */
  static final long ROUND_MILLIS = 20;

  private static final long serialVersionUID = 1;
  private static final String GENERATION = "generation";
  private static final String SENDERS = "senders";

  private final Blueprint blueprint;
  private final String stream;
  private final Class<T> type;
  private final List<Route> routes;

  private transient ListState<byte[]> saved;
  private transient BroadcastState<String, Integer> shared;
  private transient Outputs outputs;
  private transient Numbering numbering;
  private transient Admission admission;
  private transient Consumer<T> sender;

  /** Instances that are no more, and whose rows are still to be sent. */
  private transient List<byte[]> inherited;

  private transient int index;
  private transient int senders;
  private transient boolean isIdle;
  private transient boolean hasEnded;

  /** For so many more rounds, a silence may be the job's own doing. */
  private transient int busyRounds;

  /** The type is {@link Batch} for rows that an endpoint has read. */
  public EntranceOperator(Blueprint blueprint, String stream, Class<T> type, List<Route> routes) {
    this.blueprint = blueprint;
    this.stream = stream;
    this.type = type;
    this.routes = routes;
  }

  /** The number of the output that gives those rows. */
  public static int outputOf(Admission.Flow flow) {
    return List.of(Admission.Flow.values()).indexOf(flow);
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    index = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
    senders = getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
    OperatorStateStore store = context.getOperatorStateStore();
    saved = store.getListState(new ListStateDescriptor<>("admission", byte[].class));
    shared =
        store.getBroadcastState(new MapStateDescriptor<>("dealing", String.class, Integer.class));
    if (!Integer.valueOf(senders).equals(shared.get(SENDERS))) {
      shared.put(GENERATION, shared.contains(GENERATION) ? shared.get(GENERATION) + 1 : 0);
      shared.put(SENDERS, senders);
    }
    outputs = new Outputs(blueprint, routes, output, getMetricGroup());
    numbering = new Numbering(shared.get(GENERATION), index);
    admission = newAdmission(numbering, true);
    inherited = new ArrayList<>();
    for (byte[] block : saved.get()) {
      DataInputStream in = Blocks.open(blueprint, block);
      if (in.readInt() == shared.get(GENERATION) && in.readInt() == index) {
        numbering.restore(in);
        admission.restore(in);
      } else {
        inherited.add(block);
      }
    }
    sender = type == Batch.class ? batch -> take((Batch) batch) : admission.sender(type);
  }

  private Admission newAdmission(Numbering numbers, boolean isOwn) {
    Map<Admission.Flow, Stage.Outlet> flows = new EnumMap<>(Admission.Flow.class);
    for (Admission.Flow flow : Admission.Flow.values()) {
      if (outputs.hasReader(outputOf(flow))) {
        flows.put(flow, outletOf(flow, numbers, isOwn));
      }
    }
    Origin origin = blueprint.origin(stream);
    return new Admission(
        blueprint.program(),
        blueprint.parameters,
        blueprint.provenance(stream),
        new Admission.Pace(origin.isLive(), origin.followsFlink(), this::hasBacklog),
        new EngineOptions().onRejection(outputs::reject).onWarning(blueprint.warnings::warn),
        flows);
  }

  private Stage.Outlet outletOf(Admission.Flow flow, Numbering numbers, boolean isOwn) {
    int of = outputOf(flow);
    boolean isInOrder = flow == Admission.Flow.IN_ORDER;
    return (time, sign, rows, slot) -> {
      long order = isInOrder ? numbers.next(time) : 0;
      if (outputs.add(of, time, order, sign, rows, slot)) {
        // The watermark is ahead of the rows that it is just letting go.
        send(isOwn ? Math.min(time, admission.watermark()) : Ticks.DAWN);
      }
    };
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Flink stops the timer with the task
  public void open() {
    getProcessingTimeService().scheduleWithFixedDelay(_ -> tick(), 0, ROUND_MILLIS);
  }

  /** Nothing may be sent before the task runs, so this comes first in whatever is called first. */
  private void settleInheritance() throws IOException {
    while (!inherited.isEmpty()) {
      DataInputStream in = Blocks.open(blueprint, inherited.removeFirst());
      Numbering numbers = new Numbering(in.readInt(), in.readInt());
      numbers.restore(in);
      Admission old = newAdmission(numbers, false);
      old.restore(in);
      admission.inherit(old);
    }
  }

  @Override
  public void processElement(StreamRecord<T> element) throws IOException {
    settleInheritance();
    busyRounds = 2;
    sender.accept(element.getValue());
  }

  private void take(Batch batch) {
    batch.parts.forEach(admission::expectPart);
    batch.rejections.forEach(admission::refuse);
    admission.offer(batch.rows, batch.size());
  }

  /** An input's last watermark would let every window expire, as the end of input must not. */
  @Override
  public void processWatermark(Watermark mark) throws IOException {
    settleInheritance();
    long watermark = Clocks.fromFlink(mark.getTimestamp());
    if (watermark != Ticks.NEVER) {
      admission.heartbeat(watermark);
    }
  }

  @Override
  public void processWatermarkStatus(WatermarkStatus status) {
    isIdle = status.isIdle();
    output.emitWatermarkStatus(status);
  }

  private boolean hasBacklog() {
    Origin origin = blueprint.origin(stream);
    return !origin.isLive() || (origin.followsFlink() ? !isIdle : busyRounds > 0);
  }

  private void tick() throws IOException {
    settleInheritance();
    boolean isBackPressured =
        !Stream.of(getContainingTask().getEnvironment().getAllWriters())
            .allMatch(AvailabilityProvider::isAvailable);
    busyRounds = isBackPressured ? 2 : Math.max(0, busyRounds - 1);
    admission.tick();
    send(admission.watermark());
  }

  private void send(long watermark) {
    Progress.State state =
        hasEnded
            ? Progress.State.ENDED
            : isIdle || admission.isIdle() ? Progress.State.IDLE : Progress.State.ACTIVE;
    long greatest = Math.max(admission.greatest(), watermark);
    outputs.send(new Progress(index, senders, watermark, greatest, state));
  }

  @Override
  public void endInput() throws IOException {
    settleInheritance();
    admission.end();
    hasEnded = true;
    send(admission.watermark());
    output.emitWatermark(Watermark.MAX_WATERMARK);
    Tally.add(new Account(List.of(admission.counts()), List.of(), List.of()), getRuntimeContext());
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpoint) throws IOException {
    settleInheritance();
    send(admission.watermark());
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    int generation = shared.get(GENERATION);
    saved.update(
        List.of(
            Blocks.write(
                blueprint,
                out -> {
                  out.writeInt(generation);
                  out.writeInt(index);
                  numbering.save(out);
                  admission.save(out);
                })));
  }
}
