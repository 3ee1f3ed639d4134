package io.millrace.runtime.program;

import io.millrace.runtime.checkpoint.Fingerprint;
import io.millrace.runtime.checkpoint.Label;
import io.millrace.runtime.checkpoint.StoredRow;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a query's state consists of.
 *
 * @param operators one for each operator of the stage
 * @param result the present rows of a relation
 * @param unsavable the class of a user's aggregate that cannot be saved, if it has one
 */
public record StatePlan(List<Part> operators, Part result, @Nullable String unsavable) {
  /**
   * The state of one operator.
   *
   * @param kind says how its bytes are read; empty if it has nothing to save
   * @param fingerprint covers the operator and the rows that reach it, but not their columns
   * @param revision covers a HAVING, which may change while the state is kept
   * @param needs the operators whose present rows it follows from, and the complements of such
   *     inputs
   * @param isHistory whether it depends on more than those rows
   * @param canReplay whether it can give its present rows again
   */
  public record Part(
      String kind,
      Fingerprint fingerprint,
      Fingerprint revision,
      List<StoredRow> rows,
      List<Integer> needs,
      boolean isHistory,
      boolean canReplay) {
    /** Takes the values of parameters. */
    public Label label(Map<String, Object> values) {
      return new Label(kind, "", fingerprint.with(values), revision.with(values), isHistory);
    }

    public List<StoredRow> rows(Map<String, Object> values) {
      return rows.stream().map(row -> row.with(values)).toList();
    }
  }
}
