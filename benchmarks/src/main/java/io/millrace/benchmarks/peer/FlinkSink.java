package io.millrace.benchmarks.peer;

import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.table.data.RowData;

/** Folds rows of a key, a BIGINT and a DOUBLE into the checksum. */
final class FlinkSink implements Sink<RowData> {
  private static final long serialVersionUID = 1;

  private final boolean keyIsText;

  FlinkSink(boolean keyIsText) {
    this.keyIsText = keyIsText;
  }

  @Override
  public SinkWriter<RowData> createWriter(WriterInitContext context) {
    FlinkLink link = FlinkLink.current();
    return new SinkWriter<>() {
      @Override
      public void write(RowData row, Context context) {
        long key = keyIsText ? row.getString(0).toString().hashCode() : row.getLong(0);
        link.out.add(key, row.getLong(1), row.getDouble(2));
      }

      @Override
      public void writeWatermark(Watermark watermark) {
        link.sinkWatermark.set(watermark.getTimestamp());
      }

      @Override
      public void flush(boolean endOfInput) {}

      @Override
      public void close() {}
    };
  }
}
