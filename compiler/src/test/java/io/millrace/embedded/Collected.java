package io.millrace.embedded;

import io.millrace.api.Query;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Keeps a query's results as text. */
final class Collected {
  private Collected() {}

  static List<String> from(Query query) {
    List<String> rows = new CopyOnWriteArrayList<>();
    query.subscribeToReusedRow(row -> rows.add(row.toString()));
    return rows;
  }
}
