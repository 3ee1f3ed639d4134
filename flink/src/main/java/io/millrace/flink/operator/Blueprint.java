package io.millrace.flink.operator;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Bindings;
import io.millrace.api.Ending;
import io.millrace.api.Program.QueryInfo;
import io.millrace.runtime.checkpoint.Fingerprint;
import io.millrace.runtime.engine.Provenance;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.Derivation;
import io.millrace.runtime.program.Manifest;
import io.millrace.runtime.program.Piece;
import io.millrace.runtime.program.ProgramJar;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.StreamDefinition;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A program with its bindings, in a form that Flink can ship to every task. */
public final class Blueprint implements Serializable {
  /** Takes warnings, on whichever machine they arise. */
  public interface Warnings extends Serializable {
    void warn(String message);
  }

  private static final long serialVersionUID = 1;

  public final Map<String, Object> parameters = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  public final Warnings warnings;
  final Ending ending;

  /** A time that the clock reaches at the end of input, even if no row does. */
  final long until;

  /** Covers all that state depends on. */
  public final long fingerprint;

  private final byte[] jar;
  private final List<String> chosen;
  private final Map<String, Origin> origins = new HashMap<>();
  private transient @Nullable CompiledProgram program;

  public Blueprint(
      CompiledProgram program, Bindings bindings, Ending ending, long until, Warnings warnings)
      throws IOException {
    this.program = program;
    this.ending = ending;
    this.until = until;
    this.warnings = warnings;
    parameters.putAll(bindings.parameters());
    jar = ProgramJar.toBytes(program);
    chosen =
        program.queries().stream()
            .map(QueryInfo::name)
            .filter(name -> bindings.queries().isEmpty() || bindings.queries().contains(name))
            .toList();
    fingerprint =
        Fingerprint.of(
                chosen,
                parameters.values().stream().map(String::valueOf).toList(),
                manifest().declarations().stream().map(each -> each.text() + each.zone()).toList(),
                streams().stream().map(stream -> stream.name() + stream.columns()).toList())
            .hash();
  }

  /** Users' functions are found through the context class loader of the first thread to ask. */
  public synchronized CompiledProgram program() {
    if (program == null) {
      try {
        program = ProgramJar.fromBytes(jar);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return program;
  }

  public Manifest manifest() {
    return program().manifest();
  }

  /** The queries that are to run. */
  public List<QueryDefinition> queries() {
    return manifest().queries().stream().filter(query -> chosen.contains(query.name())).toList();
  }

  /** The inputs that they read. */
  public List<StreamDefinition> streams() {
    List<String> read = queries().stream().flatMap(manifest()::upstreamOf).toList();
    return manifest().inputs().stream().filter(stream -> read.contains(stream.name())).toList();
  }

  /** Those that read the stream itself, of the queries and the hidden ones that feed them. */
  public List<QueryDefinition> readers(String stream, List<QueryDefinition> queries) {
    Stream<QueryDefinition> hidden =
        queries.stream()
            .flatMap(manifest()::upstreamOf)
            .flatMap(name -> manifest().feederOf(name).stream())
            .map(Derivation::query);
    return Stream.concat(queries.stream(), hidden)
        .filter(each -> each.inputs().contains(stream))
        .toList();
  }

  public StreamDefinition stream(String name) {
    return manifest().streams().stream()
        .filter(stream -> stream.name().equals(name))
        .findAny()
        .orElseThrow();
  }

  public QueryDefinition query(String name) {
    return manifest().queries().stream()
        .filter(query -> query.name().equalsIgnoreCase(name) && chosen.contains(query.name()))
        .findAny()
        .orElseThrow(() ->
            new IllegalArgumentException("no query is named " + name + "; there are " + chosen));
  }

  public List<QueryInfo> describe(List<String> queries) {
    return queries.stream().map(this::query).map(program()::describe).toList();
  }

  public List<Piece> pieces(String query) {
    return program().pieces(query(query));
  }

  public void setOrigin(String stream, Origin origin) {
    origins.put(stream, origin);
  }

  public Origin origin(String stream) {
    return requireNonNull(origins.get(stream));
  }

  /** Whether an input has no end. */
  public boolean isLive() {
    return origins.values().stream().anyMatch(Origin::isLive);
  }

  public Provenance provenance(String stream) {
    return new Provenance(stream(stream), origin(stream).name(), origin(stream).parts());
  }
}
