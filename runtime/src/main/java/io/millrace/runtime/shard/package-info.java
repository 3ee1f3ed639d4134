/** Runs the pieces of a query as shards, each with the rows of some keys. */
@NullMarked
package io.millrace.runtime.shard;

import org.jspecify.annotations.NullMarked;
