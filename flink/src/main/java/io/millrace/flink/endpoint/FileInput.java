package io.millrace.flink.endpoint;

import io.millrace.api.DeploymentException;
import io.millrace.connector.file.FileFaults;
import io.millrace.connector.file.FileStreams;
import io.millrace.flink.graph.Feed;
import io.millrace.flink.graph.Topology;
import io.millrace.flink.operator.Blueprint;
import io.millrace.flink.operator.Origin;
import io.millrace.flink.shuffle.Batch;
import io.millrace.flink.shuffle.BatchType;
import io.millrace.runtime.engine.Packer;
import io.millrace.runtime.engine.Place;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.spi.SourceRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.enumerate.NonSplittingRecursiveEnumerator;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * {@code FROM FILE} on Flink's file source, in Millrace's formats. One task reads the files in
 * turn.
 */
public final class FileInput {
  /** Reads one split to its end. */
  public interface Reading extends Serializable {
    void read(Path file, Packer into) throws IOException;
  }

  private FileInput() {}

  /** Takes a file or a glob; or a file or a folder of one of Flink's file systems. */
  static Feed<Batch> open(
      StreamExecutionEnvironment job, Blueprint blueprint, StreamDefinition stream, Place place) {
    List<Path> files = new ArrayList<>();
    List<String> names = new ArrayList<>();
    String address = place.endpoint().address();
    java.nio.file.Path local = place.directory().resolve(address);
    String name = Address.isUrl(place) ? address : FileFaults.name(local);
    try {
      if (Address.isUrl(place)) {
        files.addAll(list(new Path(address)));
        files.forEach(file -> names.add(file.toString()));
      } else {
        for (java.nio.file.Path file : FileStreams.files(local)) {
          files.add(Address.pathOf(file));
          names.add(FileFaults.name(file));
        }
      }
    } catch (IOException e) {
      throw new DeploymentException(stream.name() + ": " + FileFaults.cannot("read", name, e));
    }
    // Files may overlap in time, so with several, only the end of the last one moves time.
    boolean waits = files.size() > 1 || stream.lateness() == null;
    Origin origin = new Origin(name, names, false, waits);
    return of(
        job, blueprint, stream.name(), origin, files, reading(stream.name(), Address.of(place)));
  }

  private static List<Path> list(Path path) throws IOException {
    List<Path> files =
        new NonSplittingRecursiveEnumerator()
            .enumerateSplits(new Path[] {path}, 1).stream()
                .map(FileSourceSplit::path)
                .sorted(Comparator.comparing(Path::toString))
                .toList();
    if (files.isEmpty()) {
      throw new IOException("the folder has no files");
    }
    return files;
  }

  private static Reading reading(String stream, Address address) {
    return (file, into) -> {
      SourceRequest request =
          new SourceRequest(stream, into.fields(), address.endpoint(), java.nio.file.Path.of(""));
      try (InputStream bytes = file.getFileSystem().open(file)) {
        FileStreams.read(bytes, into.source(), request, into);
      }
    };
  }

  /** Makes a split of each path. They are the origin's parts, if it has any. */
  public static Feed<Batch> of(
      StreamExecutionEnvironment job,
      Blueprint blueprint,
      String stream,
      Origin origin,
      List<Path> paths,
      Reading reading) {
    List<FileSourceSplit> splits = new ArrayList<>();
    for (Path path : paths) {
      String part = String.valueOf(origin.parts().isEmpty() ? 0 : splits.size() + 1);
      splits.add(new FileSourceSplit(part, path, 0, 0, 0, 0));
    }
    FileSource<Batch> source =
        FileSource.forBulkFileFormat(new Format(blueprint, stream, reading), paths.getFirst())
            .setFileEnumerator(() -> (_, _) -> splits)
            .setSplitAssigner(NameOrder::new)
            .build();
    String name = "read " + stream;
    return new Feed<>(
        job.fromSource(source, WatermarkStrategy.noWatermarks(), name)
            .uid(Topology.uid(name))
            .setParallelism(1),
        origin);
  }

  private record Format(Blueprint blueprint, String stream, Reading reading)
      implements BulkFormat<Batch, FileSourceSplit> {
    @Override
    public Reader<Batch> createReader(Configuration config, FileSourceSplit split) {
      long position = split.getReaderPosition().map(CheckpointedPosition::getOffset).orElse(0L);
      return new SplitReader(
          blueprint,
          stream,
          position,
          into -> {
            into.setPart(Integer.parseInt(split.splitId()));
            reading.read(split.path(), into);
          });
    }

    @Override
    public Reader<Batch> restoreReader(Configuration config, FileSourceSplit split) {
      return createReader(config, split);
    }

    @Override
    public boolean isSplittable() {
      return false;
    }

    @Override
    public TypeInformation<Batch> getProducedType() {
      return BatchType.INSTANCE;
    }
  }
}
