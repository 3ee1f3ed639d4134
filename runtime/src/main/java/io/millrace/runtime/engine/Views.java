package io.millrace.runtime.engine;

import io.millrace.api.Column;
import io.millrace.runtime.row.Layout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes the views of queries' results. Those of the same columns share their layout, so a thousand
 * similar queries keep one in the cache and not a thousand.
 */
final class Views {
  private static final int MAX_REMEMBERED = 64;

  private final Map<List<Column>, ResultRow> blanks = new HashMap<>();

  ResultRow of(List<Column> columns) {
    if (blanks.size() == MAX_REMEMBERED) {
      blanks.clear();
    }
    return blanks.computeIfAbsent(columns, _ -> new ResultRow(Layout.of(columns))).copy();
  }
}
