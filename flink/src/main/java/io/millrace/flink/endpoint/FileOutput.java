package io.millrace.flink.endpoint;

import io.millrace.api.DeploymentException;
import io.millrace.api.Program.QueryInfo;
import io.millrace.connector.file.FileStreams;
import io.millrace.flink.operator.Blueprint;
import io.millrace.flink.shuffle.Batch;
import io.millrace.runtime.engine.Place;
import io.millrace.runtime.engine.ResultView;
import io.millrace.spi.Sink;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;

/**
 * {@code INTO FILE} on Flink's file sink: a folder, with a whole file for each task and checkpoint.
 */
record FileOutput(Blueprint blueprint, Address address, List<String> queries)
    implements BulkWriter.Factory<Batch> {
  static DataStreamSink<?> write(
      DataStream<Batch> results, Blueprint blueprint, Place place, List<String> queries) {
    if (blueprint.isLive()
        && !results.getExecutionEnvironment().getCheckpointConfig().isCheckpointingEnabled()) {
      throw new DeploymentException(
          "%s: a job that has no end commits its files at checkpoints, and this one takes none"
              .formatted(queries.getFirst()));
    }
    return results.sinkTo(sink(blueprint, place, queries));
  }

  private static FileSink<Batch> sink(Blueprint blueprint, Place place, List<String> queries) {
    String suffix = FileStreams.suffix(place.endpoint());
    return FileSink.forBulkFormat(
            Address.pathOf(place), new FileOutput(blueprint, Address.of(place), queries))
        .withBucketAssigner(new BasePathBucketAssigner<>())
        .withOutputFileConfig(OutputFileConfig.builder().withPartSuffix(suffix).build())
        .build();
  }

  @Override
  public BulkWriter<Batch> create(FSDataOutputStream bytes) throws IOException {
    List<QueryInfo> infos = blueprint.describe(queries);
    List<ResultView> views = infos.stream().map(info -> new ResultView(info.columns())).toList();
    Sink file = FileStreams.write(bytes, address.endpoint(), infos);
    return new BulkWriter<>() {
      @Override
      public void addElement(Batch batch) throws IOException {
        ResultView view = views.get(batch.input);
        for (int slot = 0; slot < batch.size(); slot++) {
          file.write(batch.input, view.of(batch.time(slot), batch.sign(slot), batch.rows, slot));
        }
      }

      @Override
      public void flush() throws IOException {
        file.flush();
      }

      @Override
      public void finish() throws IOException {
        file.commit();
      }
    };
  }
}
