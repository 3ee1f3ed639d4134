package io.millrace.server.status;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.millrace.api.Column;
import io.millrace.runtime.program.StreamDefinition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column as the API gives it, with its PATH and FORMAT if a sender must heed them. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
record ColumnView(
    String name, String type, boolean nullable, @Nullable String path, List<String> formats) {
  static List<ColumnView> of(List<Column> columns) {
    return columns.stream().map(column -> of(column, null, List.of())).toList();
  }

  static List<ColumnView> of(StreamDefinition stream) {
    return stream.fields().stream()
        .limit(stream.sentColumns().size())
        .map(field -> of(field.column(), field.path(), field.formats()))
        .toList();
  }

  private static ColumnView of(Column column, @Nullable String path, List<String> formats) {
    return new ColumnView(
        column.name(), column.type().toString(), column.nullable(), path, formats);
  }
}
