package io.millrace.connector.file;

import io.millrace.api.DeploymentException;
import io.millrace.api.Endpoint;
import io.millrace.api.Program.QueryInfo;
import io.millrace.api.Row;
import io.millrace.spi.Collector;
import io.millrace.spi.ResultFields;
import io.millrace.spi.Sink;
import io.millrace.spi.SourceRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.zip.GZIPOutputStream;

/** The formats of files, for a system that opens the files itself. */
public final class FileStreams {
  private FileStreams() {}

  /** Whether the input is of files that can be read again, and that do not grow. */
  public static boolean isSettled(SourceRequest request) {
    Path path = InputFile.path(request);
    return !InputFile.isStream(path) && !Options.forInput(request.endpoint(), path).follow();
  }

  /** The file, or the files of a glob in the order of their names. */
  public static List<Path> files(Path path) throws IOException {
    return InputFile.all(path);
  }

  /** Hands every row of one file to the collector, good or bad. */
  public static void read(
      InputStream bytes, String name, SourceRequest request, Collector collector)
      throws IOException {
    try {
      Options options = Options.forInput(request.endpoint(), Path.of(name));
      Text text = new Text(InputFile.unpacked(bytes), options.encoding(), Text.WIDE);
      RowReader.of(text, name, request, options, null).read(collector);
    } catch (IOException e) {
      throw new IOException(FileFaults.cannot("read", name, e), e);
    }
  }

  /** What the names of an output's files end with. Throws DeploymentException if it is wrong. */
  public static String suffix(Endpoint output) {
    FileFormat format =
        Objects.requireNonNullElse(Options.forOutput(output).format(), FileFormat.JSONL);
    if (output.address().equals(FileConnector.STANDARD)
        || !new PathTemplate(Path.of(output.address())).columns().isEmpty()) {
      throw new DeploymentException(output + " must name a folder, with no {column} in it");
    }
    return "." + format + (OutputFile.isGzip(output.address()) ? ".gz" : "");
  }

  /** Writes one whole file. Committing completes it, and the bytes are left open. */
  public static Sink write(OutputStream bytes, Endpoint output, List<QueryInfo> queries)
      throws IOException {
    Options options = Options.forOutput(output);
    GZIPOutputStream packed =
        OutputFile.isGzip(output.address()) ? new GZIPOutputStream(bytes) : null;
    RowWriter rows =
        RowWriter.of(
            options.format(), packed == null ? bytes : packed, ResultFields.of(queries), options);
    return new Sink() {
      @Override
      public void write(int query, Row row) throws IOException {
        rows.write(query, row);
      }

      @Override
      public void flush() throws IOException {
        rows.flush();
      }

      @Override
      public void commit() throws IOException {
        rows.finish();
        if (packed != null) {
          packed.finish();
        }
      }

      @Override
      public void close() {}
    };
  }
}
