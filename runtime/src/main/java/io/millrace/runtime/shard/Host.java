package io.millrace.runtime.shard;

import io.millrace.runtime.operator.Failures;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.QueryDefinition;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * A query that is to run as shards, and what its engine provides for it.
 *
 * @param context as for the query's own stage
 * @param stateLimit in bytes, for all the shards together
 * @param threads one for each shard, so that its state stays in the cache of one core
 * @param beforeReturn runs work on the engine's thread, before the call in hand returns
 * @param places names a row of one of the query's inputs, on any thread
 */
public record Host(
    CompiledProgram program,
    QueryDefinition query,
    Stage.Context context,
    int shards,
    long stateLimit,
    List<? extends Executor> threads,
    Executor beforeReturn,
    Consumer<Failures.Failure> reporter,
    Shard.Places places) {}
