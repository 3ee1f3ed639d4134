package io.millrace.cli;

import static io.millrace.runtime.text.Printable.quote;

import io.millrace.api.Bindings;
import io.millrace.api.Endpoint;
import io.millrace.api.Program;
import io.millrace.api.Program.QueryInfo;
import io.millrace.connector.file.FileFormat;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.text.Printable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code run} that say which queries run, on what, and where their results go. */
final class Wiring {
  static final String STANDARD = "-";

  @Option(
      names = "--input",
      paramLabel = "NAME=PATH",
      description =
          "Reads a stream from this file or glob; - is standard input. A stream that is not declared is inferred.")
  private List<String> inputs = List.of();

  @Option(
      names = "--output",
      paramLabel = "NAME=PATH",
      description =
          "Writes a query's results to this file, or to a file for each {column} in it; - is standard output.")
  private List<String> outputs = List.of();

  @Option(names = "--param", paramLabel = "NAME=VALUE", description = "Gives :NAME its value.")
  private List<String> parameters = List.of();

  @Option(names = "--query", paramLabel = "NAME", description = "Runs only the queries so named.")
  private List<String> queries = List.of();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = {
        "table, jsonl, csv, tsv or json: for standard output, and for a file whose name does not"
            + " say. The default is table on a terminal, and jsonl otherwise."
      })
  private @Nullable FileFormat format;

  @Option(
      names = "--follow",
      description = "Keeps reading the files of streams as they grow, until Ctrl-C.")
  private boolean follows;

  boolean follows() {
    return follows;
  }

  /** Whether a relation that has no output of its own is shown as it stands, and not as changes. */
  boolean showsRelations() {
    return format == null && Screen.showsResults();
  }

  /** Binds all but standard output. Paths in the program are relative to the directory. */
  Bindings bindings(CompiledProgram program, Path directory) {
    Bindings bindings = new Bindings();
    pairs("--param", parameters).forEach(bindings::parameter);
    inputs().forEach((name, path) -> bindings.input(name, input(path)));
    for (QueryInfo query : program.queries()) {
      if (Endpoint.file(STANDARD).equals(query.into())) {
        bindings.output(query.name(), output(STANDARD));
      }
    }
    pairs("--output", outputs).forEach((name, path) -> bindings.output(name, output(path)));
    queries.forEach(bindings::only);
    for (StreamDefinition stream : program.manifest().inputs()) {
      Endpoint from = bindings.inputs().getOrDefault(stream.name(), stream.from());
      if (follows && !stream.isTimeless() && from != null && from.connector().equals("file")) {
        String path =
            from.address().equals(STANDARD)
                ? STANDARD
                : directory.resolve(from.address()).toString();
        bindings.input(
            stream.name(), new Endpoint("file", input(path).address(), Map.of("follow", "true")));
      }
    }
    return bindings;
  }

  /** Sends each query that has no other output to standard output, unless it is shown there. */
  void bindTheRest(Program program, Bindings bindings, List<String> shown) {
    for (QueryInfo query : program.queries()) {
      if (query.into() == null
          && !bindings.outputs().containsKey(query.name())
          && !shown.contains(query.name())) {
        bindings.output(query.name(), output(STANDARD));
      }
    }
  }

  Map<String, String> inputs() {
    return pairs("--input", inputs);
  }

  static Map<String, String> pairs(String option, List<String> given) {
    Map<String, String> pairs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String pair : given) {
      int equals = pair.indexOf('=');
      if (equals < 1) {
        throw new UsageException(
            "%s needs a name first, as in %s NAME=%s"
                .formatted(option, option, Printable.escape(pair.substring(equals + 1))));
      }
      String name = pair.substring(0, equals);
      if (pairs.put(name, pair.substring(equals + 1)) != null) {
        throw new UsageException(option + " names " + quote(name) + " twice");
      }
    }
    return pairs;
  }

  /** A path here is from the working directory, whereas the engine's are from the script's. */
  private static Endpoint input(String path) {
    return Endpoint.file(path.equals(STANDARD) ? path : Path.of(path).toAbsolutePath().toString());
  }

  private Endpoint output(String path) {
    FileFormat chosen = format;
    if (chosen == null && path.equals(STANDARD) && Screen.isOutputATerminal()) {
      chosen = FileFormat.TABLE;
    }
    return chosen == null || FileFormat.ofFileName(path) != null
        ? input(path)
        : new Endpoint("file", input(path).address(), Map.of("format", chosen.toString()));
  }
}
