package io.millrace.flink.operator;

import io.millrace.flink.shuffle.Batch;
import io.millrace.flink.shuffle.BatchType;
import io.millrace.runtime.row.Shape;
import java.io.Serializable;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * The way from one output of an operator to one input of its reader.
 *
 * @param name unique among the operator's routes
 * @param output which of the operator's rows take it, or {@link #NO_ROWS}
 * @param key null if any shard will do
 */
public record Route(
    String name,
    int output,
    int words,
    int refs,
    Kind kind,
    int input,
    int shards,
    @Nullable Key key)
    implements Serializable {
  /** The output of a route that only tells how far time has come. */
  public static final int NO_ROWS = -1;

  /** What the reader needs. */
  public enum Kind {
    /** The rows as they come, and the progress of time. */
    PLAIN,
    /** The same, with each batch sorted. */
    SORTED,
    /** The same, with each instant's - rows first. */
    RETRACTIONS_FIRST,
    /** Only word of the end. */
    END,
    /** Only rows. */
    EXIT
  }

  /** The input of a piece, whose key decides each row's shard. */
  public record Key(String query, int piece, int input) implements Serializable {}

  Shape shape() {
    return new Shape(words, refs);
  }

  public OutputTag<Batch> tag() {
    return new OutputTag<>(name, BatchType.INSTANCE);
  }
}
