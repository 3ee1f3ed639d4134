package io.millrace.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.api.DeploymentException;
import io.millrace.api.Row;
import io.millrace.spi.Recovery;
import io.millrace.spi.ResultFields;
import io.millrace.spi.Sink;
import io.millrace.spi.SinkRequest;
import java.io.DataInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Writes rows to one file. That of a live run takes its place with its first rows, and then grows.
 */
record FileSink(OutputFile file, RowWriter rows, boolean isLive, Appearance appearance)
    implements Sink {
  static FileSink of(OutputFile file, SinkRequest request, Options options) throws IOException {
    RowWriter rows =
        RowWriter.of(options.format(), file.bytes(), ResultFields.of(request.queries()), options);
    if (file.hasBytes()) {
      rows.resume();
    }
    return new FileSink(file, rows, request.isLive(), Appearance.of(request, options));
  }

  /** The file of a live run may have been taken away by its reader, and is then begun again. */
  static FileSink open(Path path, SinkRequest request, Options options) throws IOException {
    Recovery recovery = request.recovery();
    Written earlier = null;
    if (recovery != null && recovery.saved() != null) {
      DataInput in = Saved.decode(recovery.saved());
      earlier = Written.read(in);
      if (!earlier.isEmpty()
          && request.isLive()
          && !Files.exists(path)
          && !Files.exists(path.resolveSibling(Draft.hiddenName(recovery)))) {
        request.warnings().accept(FileFaults.name(path) + " is gone, so it is begun again");
        earlier = null;
      } else if (!earlier.isEmpty()) {
        Appearance.of(request, options).require(Appearance.read(in), path);
      }
    }
    OutputFile file = OutputFile.open(path, recovery, earlier);
    if (recovery != null && options.format() == FileFormat.TABLE && !file.isStream()) {
      file.close();
      throw new DeploymentException(
          FileFaults.name(path) + " cannot be resumed as a table; choose another format");
    }
    return of(file, request, options);
  }

  static void conclude(Path path, Recovery recovery) throws IOException {
    DataInput in = Saved.decode(requireNonNull(recovery.saved()));
    Written earlier = Written.read(in);
    try (OutputFile file = OutputFile.open(path, recovery, earlier)) {
      if (file.hasBytes()) {
        file.bytes().write((Appearance.read(in).isArray() ? "\n]\n" : "").getBytes(UTF_8));
        file.commit();
      }
    }
  }

  @Override
  public byte[] prepare() throws IOException {
    flush();
    Written written = file.sync();
    return Saved.encode(out -> {
      written.write(out);
      appearance.write(out);
    });
  }

  @Override
  public void write(int query, Row row) throws IOException {
    rows.write(query, row);
  }

  @Override
  public void flush() throws IOException {
    rows.flush();
    if (isLive) {
      file.publish();
    }
  }

  @Override
  public void commit() throws IOException {
    rows.finish();
    file.commit();
  }

  /** Whoever has seen some rows of a run that is cut off gets the rest, and so never half a row. */
  @Override
  public void close() throws IOException {
    try (file) {
      if (file.isUnfinishedStream() && isLive) {
        commit();
      } else if (file.isUnfinishedStream()) {
        rows.flush();
      }
    }
  }
}
