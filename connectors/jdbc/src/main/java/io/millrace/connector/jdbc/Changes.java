package io.millrace.connector.jdbc;

import io.millrace.api.DeploymentException;
import io.millrace.api.Program.QueryInfo;
import io.millrace.api.Row;
import io.millrace.spi.EndpointOptions;
import io.millrace.spi.ResultFields;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of one query that wait for a transaction. Of those with one key, the last counts. */
final class Changes {
  /** The places of the key's columns; none if rows are only inserted. */
  final List<Integer> key = new ArrayList<>();

  private final ResultFields fields;
  private final Map<Object, Row> rows = new LinkedHashMap<>();

  Changes(EndpointOptions options, QueryInfo query) {
    fields = ResultFields.of(List.of(query)).get(0);
    String names = options.find("key");
    if (names == null && query.isChangelog()) {
      throw new DeploymentException(
          "query %s gives a changelog, so %s needs WITH (key = '...'): the columns that tell its"
                  .formatted(query.name(), options.endpoint())
              + " rows apart");
    }
    for (String name : names == null ? new String[0] : names.split(",", -1)) {
      int column = fields.indexOf(name.strip(), "the option key names") - fields.firstColumn();
      if (column < 0) {
        throw options.wrong("key", "made of the query's own columns");
      }
      key.add(column);
    }
  }

  void add(Row row) {
    List<@Nullable String> values = new ArrayList<>();
    key.forEach(column -> values.add(fields.text(row, fields.firstColumn() + column)));
    rows.put(key.isEmpty() ? rows.size() : values, row.copy());
  }

  Collection<Row> rows() {
    return rows.values();
  }

  void clear() {
    rows.clear();
  }
}
