package io.millrace.runtime.program;

/**
 * A query that the engine runs for a stream of the manifest, and that users do not see.
 *
 * @param shift for {@link Kind#SHIFT}, the ticks by which the stream is ahead of the query
 */
public record Derivation(Kind kind, String stream, QueryDefinition query, long shift) {
  public enum Kind {
    /**
     * TIME BY with an expression. The query is stateless, reads that stream alone, and gives one
     * TIMESTAMP for each row, which is to be put in the stream's last column. No sender fills that.
     */
    TIME,
    /** A view with a TIME BY of its own. The query's rows are the stream's, in the same layout. */
    VIEW,
    /** As a view, where the stream's watermark is the query's own, shifted. */
    SHIFT
  }
}
