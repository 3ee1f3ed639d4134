package io.millrace.api;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compiled statements. A program is immutable, and can be deployed on any number of engines. */
public interface Program {
  /**
   * A stream that the program declares or reads.
   *
   * @param from its {@code FROM} clause, if it has one
   */
  record StreamInfo(String name, List<Column> columns, @Nullable Endpoint from) {}

  /**
   * A query of the program.
   *
   * @param streams the names of the streams that it reads, through views too
   * @param into its {@code INTO} clause, if it has one
   */
  record QueryInfo(
      String name,
      List<Column> columns,
      boolean isChangelog,
      List<String> streams,
      @Nullable Endpoint into) {}

  /** The streams, in the order of the text. */
  List<StreamInfo> streams();

  /** The queries, in the order of the text. */
  List<QueryInfo> queries();

  /** The names of the {@code :parameters}. */
  Set<String> parameters();

  /** What the compiler warned of. */
  List<Diagnostic> warnings();

  /** Writes the generated classes and their manifest, as a jar that runs without the compiler. */
  void writeJar(Path jar) throws IOException;
}
