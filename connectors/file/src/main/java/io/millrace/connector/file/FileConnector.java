package io.millrace.connector.file;

import io.millrace.api.Row;
import io.millrace.spi.Connector;
import io.millrace.spi.Sink;
import io.millrace.spi.SinkRequest;
import io.millrace.spi.Source;
import io.millrace.spi.SourceRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** Files, and standard input and output under the address {@code -}. */
public final class FileConnector implements Connector {
  static final String STANDARD = "-";

  @Override
  public String name() {
    return "file";
  }

  @Override
  public Source openSource(SourceRequest request) throws IOException {
    return new FileSource(request);
  }

  @Override
  public Sink openSink(SinkRequest request) throws IOException {
    Options options = Options.forOutput(request.endpoint());
    FileFormat format = Objects.requireNonNullElse(options.format(), FileFormat.JSONL);
    List<ResultFields> results = ResultFields.of(request.queries());
    String address = request.endpoint().address();
    OutputFile file =
        address.equals(STANDARD)
            ? OutputFile.standard()
            : OutputFile.open(request.directory().resolve(address), inputs(request));
    RowWriter rows =
        switch (format) {
          case JSON, JSONL -> new JsonOutput(file.bytes(), results, format == FileFormat.JSON);
          case CSV, TSV -> new CsvOutput(file.bytes(), results, options);
          case TABLE -> new TableOutput(file.bytes(), results);
        };
    return new FileSink(file, rows);
  }

  private List<Path> inputs(SinkRequest request) {
    return request.inputs().stream()
        .filter(input -> input.endpoint().connector().equals(name()))
        .map(InputFile::path)
        .toList();
  }

  private record FileSink(OutputFile file, RowWriter rows) implements Sink {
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
      file.commit();
    }

    /** A pipe or a terminal gets the last rows of a failed run, and so never half a row. */
    @Override
    public void close() throws IOException {
      try (file) {
        if (file.isUnfinishedStream()) {
          rows.flush();
        }
      }
    }
  }
}
