package io.millrace.api;

import java.time.Instant;
import java.util.List;

/**
 * Every stream and query of an engine, as they were at one moment between two rows.
 *
 * @param time that moment, on the engine's clock
 */
public record EngineStatus(Instant time, List<StreamStatus> streams, List<QueryStatus> queries) {}
