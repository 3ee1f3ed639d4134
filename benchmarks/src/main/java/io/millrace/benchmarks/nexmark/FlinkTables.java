package io.millrace.benchmarks.nexmark;

import io.millrace.benchmarks.nexmark.Event.Label;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.functions.LookupFunction;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.util.Collector;

/** The connector {@code nexmark}: a scan gives the events, and a lookup the side input. */
public final class FlinkTables implements DynamicTableSourceFactory {
  @Override
  public String factoryIdentifier() {
    return "nexmark";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    return new Source(context.getPhysicalRowDataType());
  }

  private record Source(DataType type) implements ScanTableSource, LookupTableSource {
    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
      return new DataStreamScanProvider() {
        @Override
        public DataStream<RowData> produceDataStream(
            ProviderContext provider, StreamExecutionEnvironment environment) {
          return environment
              .fromSequence(0, FlinkRunner.current().count() / Meter.CHUNK - 1)
              .flatMap(FlinkTables::sendChunk, InternalTypeInfo.<RowData>of(type.getLogicalType()));
        }

        @Override
        public boolean isBounded() {
          return true;
        }
      };
    }

    @Override
    public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
      return LookupFunctionProvider.of(new SideInput());
    }

    @Override
    public ChangelogMode getChangelogMode() {
      return ChangelogMode.insertOnly();
    }

    @Override
    public DynamicTableSource copy() {
      return this;
    }

    @Override
    public String asSummaryString() {
      return "nexmark";
    }
  }

  private static void sendChunk(long chunk, Collector<RowData> out) throws InterruptedException {
    FlinkRunner.Run run = FlinkRunner.current();
    int end = (int) (chunk + 1) * Meter.CHUNK;
    for (int i = end - Meter.CHUNK; i < end; i++) {
      out.collect(run.rows().get(i));
    }
    run.meter().sent(end);
    if (end == run.count()) {
      Thread.sleep(run.linger().toMillis());
    }
  }

  /** Finds a label by its position in a list. */
  public static final class SideInput extends LookupFunction {
    private static final long serialVersionUID = 1;
    private static final List<List<RowData>> ROWS =
        IntStream.range(0, Label.COUNT)
            .mapToObj(Label::of)
            .map(row ->
                List.<RowData>of(GenericRowData.of(row.id(), StringData.fromString(row.label()))))
            .toList();

    @Override
    public Collection<RowData> lookup(RowData key) {
      return ROWS.get((int) key.getLong(0));
    }
  }
}
