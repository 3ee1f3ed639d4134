package io.millrace.runtime.program;

import io.millrace.api.Diagnostic;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All of a program but its classes.
 *
 * @param streams those that it declares, and those of the engine that it reads
 * @param derivations each after those whose streams it reads
 */
public record Manifest(
    List<StreamDefinition> streams,
    List<QueryDefinition> queries,
    List<Derivation> derivations,
    List<Declaration> declarations,
    List<Diagnostic> warnings) {
  public Optional<Derivation> derivationOf(String stream) {
    return derivations.stream().filter(found -> found.stream().equals(stream)).findAny();
  }

  /** The derivation whose query gives the stream its rows. */
  public Optional<Derivation> feederOf(String stream) {
    return derivationOf(stream).filter(found -> found.kind() != Derivation.Kind.TIME);
  }

  /** The streams that users feed, as opposed to the engine. */
  public List<StreamDefinition> inputs() {
    return streams.stream()
        .filter(stream -> !stream.equals(StreamDefinition.REJECTED_ROWS))
        .filter(stream -> feederOf(stream.name()).isEmpty())
        .toList();
  }

  /** What the query's stage reads, in its order. */
  public List<StreamDefinition> inputsOf(QueryDefinition query) {
    return query.inputs().stream()
        .map(name ->
            streams.stream().filter(stream -> stream.name().equals(name)).findAny().orElseThrow())
        .toList();
  }

  /** The names of the streams that the query reads, itself or through hidden queries. */
  public Stream<String> upstreamOf(QueryDefinition query) {
    return query.inputs().stream().flatMap(this::withUpstream).distinct();
  }

  private Stream<String> withUpstream(String stream) {
    return Stream.concat(
        feederOf(stream).stream().flatMap(feeder -> upstreamOf(feeder.query())), Stream.of(stream));
  }
}
