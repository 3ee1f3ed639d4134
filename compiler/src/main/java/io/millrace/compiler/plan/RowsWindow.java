package io.millrace.compiler.plan;

import io.millrace.api.Type;
import java.util.List;

/** Each partition's last rows, of those that the extent holds, looked at every so many rows. */
public record RowsWindow(
    Plan input, List<Symbol> partition, Expr rows, Expr rowSlide, Extent extent)
    implements Plan.Unary {
  public static final Expr EACH_ROW = new Expr.Constant(Type.INT, 1);

  /** Whether a row enters when it comes, and leaves only to make room. */
  public boolean isPlain() {
    return rowSlide.equals(EACH_ROW) && extent.equals(Extent.UNBOUNDED);
  }

  @Override
  public Plan withInput(Plan other) {
    return new RowsWindow(other, partition, rows, rowSlide, extent);
  }

  @Override
  public List<Symbol> reads() {
    return partition;
  }

  @Override
  public String describe() {
    return "Window ["
        + Clauses.partition(partition)
        + ("ROWS " + rows)
        + (rowSlide.equals(EACH_ROW) ? "" : " SLIDE " + rowSlide)
        + (extent.equals(Extent.UNBOUNDED) ? "" : " " + extent)
        + "]";
  }
}
