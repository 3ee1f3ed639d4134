package io.millrace.compiler.property;

import io.millrace.api.ColumnBatch;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row as it is sent, and what follows it.
 *
 * @param heartbeat sent to the same input after the row
 * @param restarts whether the engine is then saved, and restored into a new one
 */
record Arrival(Feed feed, Change change, Optional<Long> heartbeat, boolean restarts) {
  Map<String, @Nullable Object> fields() {
    Map<String, @Nullable Object> fields = new HashMap<>();
    List<String> names = Term.names(feed.columns());
    for (int i = 0; i < names.size(); i++) {
      fields.put(names.get(i), change.row().get(i));
    }
    if (feed.shape() != Source.Shape.TABLE) {
      long skew = feed == Feed.SKEWED ? Feed.group(change) : 0;
      fields.put("ts", Instant.EPOCH.plusNanos(change.time()).minusSeconds(skew));
    }
    if (feed.shape() == Source.Shape.RELATION) {
      fields.put("_op", change.isRetraction() ? "-" : "+");
    }
    return fields;
  }

  /** Takes rows of one input. */
  static ColumnBatch asColumns(List<Arrival> rows) {
    Map<String, @Nullable Object[]> columns = new HashMap<>();
    for (int i = 0; i < rows.size(); i++) {
      for (var field : rows.get(i).fields().entrySet()) {
        columns.computeIfAbsent(field.getKey(), _ -> new Object[rows.size()])[i] = field.getValue();
      }
    }
    return new ColumnBatch(rows.size(), columns);
  }

  @Override
  public String toString() {
    return (feed + " " + change)
        + heartbeat.map(time -> ", heartbeat @" + Change.seconds(time)).orElse("")
        + (restarts ? ", save and restore" : "");
  }
}
