package io.millrace.spi;

import io.millrace.api.Endpoint;
import io.millrace.api.Program.QueryInfo;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An output to open.
 *
 * @param queries all the queries that write to it
 * @param directory what a relative address is relative to
 * @param inputs the deployment's inputs, none of which an output may overwrite
 * @param isLive whether an input is {@linkplain Source#isLive live}, so that no commit may come
 * @param recovery null unless the engine takes checkpoints
 * @param warnings takes what the user should know, from within any call of the sink
 */
public record SinkRequest(
    List<QueryInfo> queries,
    Endpoint endpoint,
    Path directory,
    List<SourceRequest> inputs,
    boolean isLive,
    @Nullable Recovery recovery,
    Consumer<String> warnings) {
  /** An output of an engine that takes no checkpoints. */
  public SinkRequest(
      List<QueryInfo> queries,
      Endpoint endpoint,
      Path directory,
      List<SourceRequest> inputs,
      boolean isLive) {
    this(queries, endpoint, directory, inputs, isLive, null, warning -> {});
  }
}
