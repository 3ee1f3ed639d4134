package io.millrace.benchmarks.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.benchmarks.workload.Market;
import java.util.Arrays;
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
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;

/**
 * One stream of the market, as Flink's internal rows, with a watermark every 100 ms. Times count
 * from 0, since Flink's windows hold their start and not their end.
 */
final class FlinkSource
    implements Source<RowData, NumberSequenceSplit, Collection<NumberSequenceSplit>> {
  private static final long serialVersionUID = 1;
  private static final int ROWS_PER_MILLI = Market.ROWS_PER_SECOND / 1_000;

  /** Lends its enumerator and serialisers; the reader asks for no splits. */
  private final NumberSequenceSource plumbing = new NumberSequenceSource(0, 1);

  private final int stream;

  FlinkSource(int stream) {
    this.stream = stream;
  }

  @Override
  public SourceReader<RowData, NumberSequenceSplit> createReader(SourceReaderContext context) {
    return new Reader();
  }

  private final class Reader implements SourceReader<RowData, NumberSequenceSplit> {
    private final FlinkLink link = FlinkLink.current();
    private final Market market = link.market;
    private final byte[][] letters =
        market.symbolNames().stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
    private final StringData[] symbols =
        Arrays.stream(letters).map(StringData::fromBytes).toArray(StringData[]::new);
    private long now;

    @Override
    public InputStatus pollNext(ReaderOutput<RowData> output) {
      if (now / 1_000 >= link.secondsAllowed.get()) {
        return InputStatus.NOTHING_AVAILABLE;
      }
      int first = market.firstRow(now / 1_000) + (int) (now % 1_000) * ROWS_PER_MILLI;
      int stride = market.workload().streams();
      for (int row = first + stream; row < first + ROWS_PER_MILLI; row += stride) {
        output.collect(
            GenericRowData.of(
                symbol(row), market.price(row), market.quantity(row), market.account(row)),
            now);
      }
      if (++now % 100 == 0) {
        output.emitWatermark(new Watermark(now - 1));
        link.secondsReadByStream.set(stream, now / 1_000);
      }
      return InputStatus.MORE_AVAILABLE;
    }

    private StringData symbol(int row) {
      int number = market.symbolNumber(row);
      return market.freshStrings()
          ? StringData.fromBytes(letters[number].clone())
          : symbols[number];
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
