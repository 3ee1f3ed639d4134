package io.millrace.benchmarks.peer;

import io.millrace.benchmarks.workload.Market;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource.NumberSequenceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * One stream of the market, with a watermark every 100 ms. Times count from 0, since Flink's
 * windows hold their start and not their end. Each instance gives the rows of its share of the
 * symbols, as the partitions of a topic would; their number is a power of two.
 */
final class FlinkSource<T>
    implements Source<T, NumberSequenceSplit, Collection<NumberSequenceSplit>> {
  /** Makes the record of one of the market's rows. */
  interface Rows<T> {
    T at(int row, long millis);
  }

  interface Form<T> extends Serializable {
    Rows<T> of(Market market);
  }

  private static final long serialVersionUID = 1;
  private static final int ROWS_PER_MILLI = Market.ROWS_PER_SECOND / 1_000;

  /** Lends its enumerator and serialisers; the reader asks for no splits. */
  private final NumberSequenceSource plumbing = new NumberSequenceSource(0, 1);

  private final int stream;

  private final int lagMillis;
  private final Form<T> form;

  FlinkSource(int stream, int lagMillis, Form<T> form) {
    this.stream = stream;
    this.lagMillis = lagMillis;
    this.form = form;
  }

  String name() {
    return stream == 0 ? "Trades" : "Orders";
  }

  @Override
  public SourceReader<T, NumberSequenceSplit> createReader(SourceReaderContext context) {
    return new Reader(context.getIndexOfSubtask(), context.currentParallelism());
  }

  private final class Reader implements SourceReader<T, NumberSequenceSplit> {
    private final FlinkLink link = FlinkLink.current();
    private final Market market = link.market;
    private final Rows<T> rows = form.of(market);
    private final int[] own = new int[ROWS_PER_MILLI];
    private final int instance;
    private final int instances;
    private long now;

    Reader(int instance, int instances) {
      this.instance = instance;
      this.instances = instances;
    }

    @Override
    public InputStatus pollNext(ReaderOutput<T> output) {
      if (now / 1_000 >= link.secondsAllowed.get()) {
        return InputStatus.NOTHING_AVAILABLE;
      }
      int first = market.firstRow(now / 1_000) + (int) (now % 1_000) * ROWS_PER_MILLI;
      int stride = market.workload().streams();
      int count = 0;
      for (int row = first + stream; row < first + ROWS_PER_MILLI; row += stride) {
        own[count] = row;
        // Without a branch, which could not be predicted.
        count += (((market.symbolNumber(row) ^ instance) & (instances - 1)) - 1) >>> 31;
      }
      for (int i = 0; i < count; i++) {
        output.collect(rows.at(own[i], now), now);
      }
      if (++now % 100 == 0) {
        output.emitWatermark(new Watermark(now - 1 - lagMillis));
        link.secondsRead.set(stream * instances + instance, now / 1_000);
      }
      return InputStatus.MORE_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
      return new CompletableFuture<Void>().completeOnTimeout(null, 1, TimeUnit.MILLISECONDS);
    }

    @Override
    public List<NumberSequenceSplit> snapshotState(long checkpoint) {
      return List.of();
    }

    @Override
    public void start() {}

    @Override
    public void addSplits(List<NumberSequenceSplit> splits) {}

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {}
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> createEnumerator(
      SplitEnumeratorContext<NumberSequenceSplit> context) {
    return plumbing.createEnumerator(context);
  }

  @Override
  public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> restoreEnumerator(
      SplitEnumeratorContext<NumberSequenceSplit> context,
      Collection<NumberSequenceSplit> checkpoint) {
    return plumbing.restoreEnumerator(context, checkpoint);
  }

  @Override
  public SimpleVersionedSerializer<NumberSequenceSplit> getSplitSerializer() {
    return plumbing.getSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<Collection<NumberSequenceSplit>>
      getEnumeratorCheckpointSerializer() {
    return plumbing.getEnumeratorCheckpointSerializer();
  }
}
