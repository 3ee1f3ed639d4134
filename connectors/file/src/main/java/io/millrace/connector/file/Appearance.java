package io.millrace.connector.file;

import static java.util.Objects.requireNonNullElse;

import io.millrace.api.DeploymentException;
import io.millrace.runtime.checkpoint.Fingerprint;
import io.millrace.spi.ResultFields;
import io.millrace.spi.SinkRequest;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * What must stay the same for rows to be added to a file that has some: its format, the header of a
 * CSV file, and the columns of a changelog, whose rows must be retracted as they were written.
 *
 * @param fingerprints by the names of changelogs, and under the empty name for the whole file
 */
record Appearance(Map<String, Long> fingerprints) {
  static Appearance of(SinkRequest request, Options options) {
    FileFormat format = requireNonNullElse(options.format(), FileFormat.JSONL);
    List<ResultFields> results = ResultFields.of(request.queries());
    Map<String, Long> fingerprints = new TreeMap<>();
    List<?> header =
        format.isJson()
            ? List.of()
            : List.of(CsvOutput.header(results), String.valueOf(options.usualDelimiter()));
    fingerprints.put("", Fingerprint.of(format, header).hash());
    for (int i = 0; i < results.size(); i++) {
      if (request.queries().get(i).isChangelog()) {
        fingerprints.put(
            request.queries().get(i).name().toLowerCase(Locale.ROOT),
            Fingerprint.of(
                    request.queries().get(i).columns().stream()
                        .map(column -> List.of(column.name(), column.type(), column.nullable()))
                        .toList())
                .hash());
      }
    }
    return new Appearance(fingerprints);
  }

  void write(DataOutput out) throws IOException {
    out.writeInt(fingerprints.size());
    for (Map.Entry<String, Long> entry : fingerprints.entrySet()) {
      out.writeUTF(entry.getKey());
      out.writeLong(entry.getValue());
    }
  }

  static Appearance read(DataInput in) throws IOException {
    Map<String, Long> fingerprints = new TreeMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      fingerprints.put(in.readUTF(), in.readLong());
    }
    return new Appearance(fingerprints);
  }

  /** Whether the file is a JSON array, which has to be closed. */
  boolean isArray() {
    return fingerprints.containsValue(Fingerprint.of(FileFormat.JSON, List.of()).hash());
  }

  /** Throws DeploymentException if it differs from the one that was saved. */
  void require(Appearance saved, Path file) {
    for (Map.Entry<String, Long> then : saved.fingerprints.entrySet()) {
      if (!fingerprints.getOrDefault(then.getKey(), then.getValue()).equals(then.getValue())) {
        throw new DeploymentException(
            FileFaults.name(file)
                + " has rows with other columns, or in another format; name another file, and the state is kept");
      }
    }
  }
}
