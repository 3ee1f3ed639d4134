package io.millrace.spi;

import io.millrace.api.Endpoint;
import io.millrace.api.Program.QueryInfo;
import java.nio.file.Path;
import java.util.List;

/**
 * An output to open.
 *
 * @param queries all the queries that write to it
 * @param directory what a relative address is relative to
 * @param inputs the deployment's inputs, none of which an output may overwrite
 * @param isLive whether an input is {@linkplain Source#isLive live}, so that no commit may come
 */
public record SinkRequest(
    List<QueryInfo> queries,
    Endpoint endpoint,
    Path directory,
    List<SourceRequest> inputs,
    boolean isLive) {}
