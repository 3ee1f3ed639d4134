package io.millrace.runtime.program;

import io.millrace.api.Column;
import io.millrace.api.Endpoint;
import io.millrace.api.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A query, as the engine needs to know it.
 *
 * @param inputs the names of the streams, in the order in which the stage numbers them
 * @param keepsRows whether it is a relation, whose present rows can be kept; early results of a
 *     stream are a changelog too, but they pile up for ever
 * @param detectsAbsence whether it can give a row because no row came
 * @param hasTimeWindow whether time alone can change its result
 * @param order the part of its ORDER BY that its columns show
 * @param guards on its first input
 */
public record QueryDefinition(
    String name,
    List<Column> columns,
    boolean isChangelog,
    List<String> inputs,
    Delivery delivery,
    boolean keepsRows,
    boolean detectsAbsence,
    boolean hasTimeWindow,
    List<Ordering> order,
    List<Parameter> parameters,
    List<Object> constants,
    List<Guard> guards,
    String stageClass,
    StatePlan state,
    PlanOutline plan,
    @Nullable Endpoint into) {
  /** How the stage is to be given the rows of its streams. */
  public enum Delivery {
    /** As they come, and no row is late: its results depend on each row and on tables alone. */
    UNORDERED,
    /** In time order, with watermarks. */
    ORDERED,
    /** As they come, unless they are late, by {@code pushAhead}; and with watermarks. */
    AHEAD
  }

  /** The same query, given its rows in order even if it does not need that. */
  public QueryDefinition inOrder() {
    return new QueryDefinition(
        name,
        columns,
        isChangelog,
        inputs,
        delivery == Delivery.UNORDERED ? Delivery.ORDERED : delivery,
        keepsRows,
        detectsAbsence,
        hasTimeWindow,
        order,
        parameters,
        constants,
        guards,
        stageClass,
        state,
        plan,
        into);
  }

  /** The values of its parameters, by their names in lower case. */
  public Map<String, Object> byName(List<Object> values) {
    Map<String, Object> known = new HashMap<>();
    for (int i = 0; i < values.size(); i++) {
      known.put(parameters.get(i).name().toLowerCase(Locale.ROOT), values.get(i));
    }
    return known;
  }

  /** Whether a row can be late for it. */
  public boolean needsOrder() {
    return delivery != Delivery.UNORDERED;
  }

  /**
   * One use of a parameter.
   *
   * @param isSize whether it is the size of a window or of a LIMIT, and so above 0
   */
  public record Parameter(String name, Type type, boolean isSize, String zone) {}

  public record Ordering(int column, boolean descending, boolean nullsFirst) {}
}
