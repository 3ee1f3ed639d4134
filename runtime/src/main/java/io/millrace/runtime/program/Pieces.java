package io.millrace.runtime.program;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A program's {@link Cuts}, which are made or read only if something is to run as shards. */
final class Pieces {
  private final Supplier<Cuts> source;
  private final ClassLoader users = Thread.currentThread().getContextClassLoader();
  private final Map<String, List<Piece>> byQuery = new HashMap<>();
  private @Nullable Made made;

  private record Made(Cuts cuts, Classes classes) {}

  Pieces(Supplier<Cuts> source) {
    this.source = source;
  }

  private synchronized Made made() {
    if (made == null) {
      Cuts cuts = source.get();
      cuts.index().queries().forEach(cut -> byQuery.put(cut.query(), cut.pieces()));
      made = new Made(cuts, new Classes(cuts.classes(), users));
    }
    return made;
  }

  Cuts cuts() {
    return made().cuts();
  }

  Classes classes() {
    return made().classes();
  }

  List<Piece> of(QueryDefinition query, Manifest manifest) {
    made();
    List<Piece> pieces = byQuery.get(query.name());
    return pieces != null ? pieces : List.of(Piece.whole(query, manifest.inputsOf(query), null));
  }
}
