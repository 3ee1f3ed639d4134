package io.millrace.connector.file;

import io.millrace.api.DeploymentException;
import io.millrace.api.Row;
import io.millrace.spi.ResultFields;
import io.millrace.spi.Sink;
import io.millrace.spi.SinkRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes each row to the file that its values name. */
final class SplitSink implements Sink {
  private final PathTemplate template;
  private final Inputs inputs;
  private final List<ResultFields> results;
  private final int[][] keyFields;
  private final boolean isLive;
  private final boolean isArray;
  private final ByteArrayOutputStream written = new ByteArrayOutputStream();
  private final RowWriter rows;
  private final byte[] header;
  private final SplitFiles files;
  private final Map<List<@Nullable String>, SplitFiles.Part> byValues = new HashMap<>();

  SplitSink(PathTemplate path, SinkRequest request, Options options, Inputs inputs)
      throws IOException {
    this.inputs = inputs;
    isLive = request.isLive();
    if (options.format() == FileFormat.TABLE) {
      throw new DeploymentException(
          request.endpoint() + " is split by a column, so it cannot be a table");
    }
    results = ResultFields.of(request.queries());
    keyFields =
        results.stream()
            .map(fields ->
                path.columns().stream()
                    .mapToInt(name -> fields.indexOf(name, "the output is split by"))
                    .toArray())
            .toArray(int[][]::new);
    isArray = options.format() == FileFormat.JSON;
    rows = RowWriter.of(isArray ? FileFormat.JSONL : options.format(), written, results, options);
    rows.finish();
    header = isArray ? new byte[] {'['} : written.toByteArray();
    try {
      template = request.recovery() == null ? path : path.withFolders();
      files = new SplitFiles(template.folder, Appearance.of(request, options), request.recovery());
    } catch (IOException e) {
      throw new DeploymentException(FileFaults.cannot("write to", FileFaults.name(path.folder), e));
    }
    files.resume(isLive);
  }

  @Override
  public void write(int query, Row row) throws IOException {
    List<@Nullable String> values = new ArrayList<>();
    for (int field : keyFields[query]) {
      values.add(results.get(query).text(row, field));
    }
    SplitFiles.Part part = byValues.get(values);
    if (part == null) {
      part = files.partAt(template.fill(values), inputs);
      byValues.put(values, part);
    }
    written.reset();
    if (!part.hasRows) {
      written.writeBytes(header);
    } else if (isArray) {
      written.write(',');
    }
    rows.write(query, row);
    rows.flush();
    files.add(part, written);
  }

  @Override
  public void flush() throws IOException {
    if (isLive) {
      files.publish();
    }
  }

  @Override
  public byte[] prepare() throws IOException {
    flush();
    return files.save();
  }

  @Override
  public void commit() throws IOException {
    files.commit();
  }

  @Override
  public void close() throws IOException {
    try (files) {
      if (isLive) {
        files.complete();
      }
    }
  }
}
