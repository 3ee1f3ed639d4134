package io.millrace.runtime.program;

import io.millrace.api.Column;
import io.millrace.api.Endpoint;
import io.millrace.api.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query, as the engine needs to know it.
 *
 * @param inputs the names of the streams, in the order in which the stage numbers them
 * @param needsOrder false if each row's results depend on that row and on tables alone
 * @param hasTimeWindow whether time alone can change its result
 * @param order the part of its ORDER BY that its columns show
 * @param fingerprints one for each stateful operator
 */
public record QueryDefinition(
    String name,
    List<Column> columns,
    boolean isChangelog,
    List<String> inputs,
    boolean needsOrder,
    boolean hasTimeWindow,
    List<Ordering> order,
    List<Parameter> parameters,
    List<Object> constants,
    String stageClass,
    List<String> fingerprints,
    @Nullable Endpoint into) {

  /**
   * One use of a parameter.
   *
   * @param isSize whether it is the size of a window or of a LIMIT, and so above 0
   */
  public record Parameter(String name, Type type, boolean isSize, String zone) {}

  public record Ordering(int column, boolean descending, boolean nullsFirst) {}
}
