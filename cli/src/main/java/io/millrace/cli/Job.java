package io.millrace.cli;

import io.millrace.api.Bindings;
import io.millrace.api.Endpoint;
import io.millrace.api.Program;
import io.millrace.api.Program.QueryInfo;
import io.millrace.api.Program.StreamInfo;
import io.millrace.connector.file.FileFaults;
import io.millrace.connector.file.Inputs;
import io.millrace.runtime.text.Printable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A program as the command line has bound it, with the checks that need the whole picture.
 *
 * @param directory what the program's own paths are relative to
 */
record Job(Program program, Bindings bindings, Path directory) {
  private static final Path STANDARD_INPUT = Path.of("/dev/stdin");
  private static final Path STANDARD_OUTPUT = Path.of("/dev/stdout");
  private static final Path NOWHERE = Path.of("/dev/null");

  /** Refuses what an embedded engine allows, but what could only ever print nothing here. */
  void checkInputs() {
    if (program.queries().isEmpty()) {
      throw new UsageException("there is no query to run; add a SELECT, in the file or with -e");
    }
    for (StreamInfo stream : streams().toList()) {
      if (from(stream) == null) {
        throw new UsageException(
            "%1$s has no input; add --input %1$s=FILE, or FROM FILE '...' to its declaration"
                .formatted(Printable.escape(stream.name())));
      }
    }
  }

  /** Refuses a run that would overwrite its own script or input, or use one file in two ways. */
  void checkFiles(@Nullable Path script, @Nullable Path rejects, @Nullable Path state)
      throws IOException {
    if (files(streams().map(this::from), STANDARD_INPUT).filter(STANDARD_INPUT::equals).count()
        > 1) {
      throw new UsageException("only one stream can read standard input");
    }
    Inputs inputs =
        new Inputs(
            Stream.concat(
                    Stream.ofNullable(script),
                    files(program.streams().stream().map(this::from), STANDARD_INPUT))
                .toList());
    if (state != null) {
      inputs.refuse(state.resolve("checkpoint-0000000001"));
    }
    Set<String> written = new HashSet<>();
    for (Path output : Stream.concat(outputs(), Stream.ofNullable(rejects)).toList()) {
      inputs.refuse(output);
      if (!written.add(
              output.toAbsolutePath().normalize().toString().replaceAll("\\{[^{}/]+}", "{}"))
          && !output.equals(NOWHERE)) {
        throw new UsageException(
            FileFaults.name(output)
                + " is written twice; queries that share a file must name it in the same way,"
                + " with the same options");
      }
    }
  }

  boolean writesFiles() {
    return outputs().anyMatch(output -> !output.equals(STANDARD_OUTPUT));
  }

  private Stream<Path> outputs() {
    return files(queries().map(this::into).distinct(), STANDARD_OUTPUT);
  }

  private Stream<QueryInfo> queries() {
    Set<String> chosen = bindings.queries();
    return program.queries().stream().filter(q -> chosen.isEmpty() || chosen.contains(q.name()));
  }

  /** The streams that the chosen queries read. */
  private Stream<StreamInfo> streams() {
    Set<String> read = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    queries().forEach(query -> read.addAll(query.streams()));
    return program.streams().stream().filter(stream -> read.contains(stream.name()));
  }

  private @Nullable Endpoint from(StreamInfo stream) {
    return bindings.inputs().getOrDefault(stream.name(), stream.from());
  }

  private @Nullable Endpoint into(QueryInfo query) {
    return bindings.outputs().getOrDefault(query.name(), query.into());
  }

  private Stream<Path> files(Stream<@Nullable Endpoint> endpoints, Path standard) {
    return endpoints
        .filter(Objects::nonNull)
        .filter(endpoint -> endpoint.connector().equals("file"))
        .map(Endpoint::address)
        .map(address -> address.equals(Wiring.STANDARD) ? standard : directory.resolve(address));
  }
}
