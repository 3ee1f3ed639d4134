package io.millrace.benchmarks.peer;

import io.millrace.benchmarks.workload.Checksum;
import java.io.Serializable;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;

/** Folds rows into the checksum, which has them all at each watermark. */
record FlinkSink<T>(Fold<T> fold) implements Sink<T> {
  interface Fold<T> extends Serializable {
    void add(T row, Checksum out);
  }

  @Override
  public SinkWriter<T> createWriter(WriterInitContext context) {
    FlinkLink link = FlinkLink.current();
    int instance = context.getTaskInfo().getIndexOfThisSubtask();
    Checksum own = new Checksum();
    return new SinkWriter<>() {
      @Override
      public void write(T row, Context context) {
        fold.add(row, own);
      }

      @Override
      public void writeWatermark(Watermark watermark) {
        link.out.takeFrom(own);
        link.watermarks.set(instance, watermark.getTimestamp());
      }

      @Override
      public void flush(boolean endOfInput) {}

      @Override
      public void close() {}
    };
  }
}
