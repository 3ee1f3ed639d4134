package io.millrace.api;

import java.time.Instant;
import java.util.List;

/**
 * The streams and queries of an engine, as they were at one moment between two rows.
 *
 * @param time that moment, on the engine's clock
 */
public record EngineStatus(Instant time, List<StreamStatus> streams, List<QueryStatus> queries) {}
