package io.millrace.connector.file;

import io.millrace.api.Endpoint;
import io.millrace.api.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** What a pass over all the records of some files has found. */
final class Survey {
  /** The most columns that are inferred. */
  static final int MAX_COLUMNS = 2000;

  /**
   * A column of the data.
   *
   * @param path its PATH clause, where the name does not find it
   * @param fixed its type, where that does not depend on its profile
   */
  record Found(String name, @Nullable String path, Profile profile, @Nullable Guess fixed) {}

  final List<Found> columns = new ArrayList<>();
  final List<Remark> remarks = new ArrayList<>();

  /** Those that were given, and those that were found to be needed. */
  final Map<String, String> options;

  final List<NumberStyle> styles;
  String file = "";
  long rows;
  private final @Nullable String alias;

  /** How much of the data has been read. */
  DoubleSupplier share = () -> Double.NaN;

  private final Consumer<Progress> progress;
  private long rejected;
  private String firstRejection = "";

  Survey(Endpoint endpoint, @Nullable String alias, Consumer<Progress> progress) {
    this.progress = progress;
    this.alias = alias;
    options = new TreeMap<>(endpoint.options());
    boolean isStyled = options.containsKey("decimal") || options.containsKey("grouping");
    styles =
        isStyled
            ? List.of(Options.forInput(endpoint, Path.of(endpoint.address())).numbers())
            : NumberStyle.COMMON;
  }

  /** The endpoint with the options so far. */
  Endpoint endpoint(Path path) {
    return new Endpoint("file", path.toString(), options);
  }

  void enter(Path path) {
    file = alias != null ? alias : InputFile.name(path);
  }

  void accept() {
    if (++rows % 1024 == 0) {
      progress.accept(new Progress(rows, share.getAsDouble()));
    }
  }

  void reject(long line, String detail) {
    if (rejected++ == 0) {
      firstRejection = file + ":" + line + ": " + detail;
    }
  }

  /** Ends the pass. */
  void finish() throws IOException {
    if (columns.isEmpty()) {
      throw new IOException(rejected == 0 ? "it has no columns" : firstRejection);
    } else if (rejected > 0) {
      remarks.add(Remark.choice("records that cannot be read: %,d; %s", rejected, firstRejection));
    }
  }

  static void requireFew(int columns) throws IOException {
    if (columns > MAX_COLUMNS) {
      throw new IOException(
          "it has more than " + MAX_COLUMNS + " columns; declare those that you need");
    }
  }
}
