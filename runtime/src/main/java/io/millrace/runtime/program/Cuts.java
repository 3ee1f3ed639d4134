package io.millrace.runtime.program;

import java.util.List;
import java.util.Map;

/**
 * The pieces of a program's queries, but for those that take each row of one stream by itself.
 *
 * @param classes those of the pieces, unless the program has them already
 */
public record Cuts(Index index, Map<String, byte[]> classes) {
  /** What a jar holds besides the classes. */
  public record Index(List<Cut> queries) {}

  /** A piece comes after those that it reads, and the last one gives the query's result. */
  public record Cut(String query, List<Piece> pieces) {}
}
