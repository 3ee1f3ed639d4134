package io.millrace.connector.file;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Column;
import io.millrace.api.DeploymentException;
import io.millrace.api.Program.QueryInfo;
import io.millrace.api.Row;
import io.millrace.api.Type;
import io.millrace.runtime.text.Printable;
import io.millrace.runtime.text.Scalars;
import io.millrace.runtime.text.Texts;
import io.millrace.runtime.text.TimestampFormat;
import io.millrace.runtime.value.JavaValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a query's written rows: {@code _query}, {@code _time} and {@code _op} where they
 * apply, and then its columns.
 */
final class ResultFields {
  static final String QUERY = "_query";
  static final String TIME = "_time";
  static final String OP = "_op";

  private final String query;
  private final List<String> names = new ArrayList<>();
  private final Type[] types;
  private final int time;
  private final int firstColumn;

  /** Rows of one instant come together, so its text is kept. */
  private long lastTime;

  private String lastTimeText = TimestampFormat.format(0);

  private ResultFields(QueryInfo info, boolean isShared, Set<String> reserved) {
    query = info.name();
    if (isShared) {
      names.add(QUERY);
    }
    time = names.size();
    names.add(TIME);
    if (info.isChangelog()) {
      names.add(OP);
    }
    firstColumn = names.size();
    types = new Type[firstColumn + info.columns().size()];
    Arrays.fill(types, Type.VARCHAR);
    Set<String> taken = new HashSet<>(reserved);
    for (Column column : info.columns()) {
      String name = column.name();
      for (int copy = 2; !taken.add(name); copy++) {
        name = column.name() + "_" + copy;
      }
      types[names.size()] = column.type();
      names.add(name);
    }
  }

  /** A column whose name is taken gets a number after it, as in {@code _time_2}. */
  static List<ResultFields> of(List<QueryInfo> queries) {
    boolean isShared = queries.size() > 1;
    Set<String> reserved = new HashSet<>(List.of(TIME));
    if (isShared) {
      reserved.add(QUERY);
    }
    if (queries.stream().anyMatch(QueryInfo::isChangelog)) {
      reserved.add(OP);
    }
    return queries.stream().map(query -> new ResultFields(query, isShared, reserved)).toList();
  }

  String query() {
    return query;
  }

  List<String> names() {
    return names;
  }

  /** The field that the path of an output names. */
  int indexOf(String name) {
    return IntStream.range(0, names.size())
        .filter(i -> names.get(i).equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new DeploymentException(
                    "the output of %s is split by %s, but its columns are %s"
                        .formatted(
                            query,
                            Printable.quote(name),
                            FieldPath.list(names.subList(firstColumn, names.size())))));
  }

  /** The fields before this one say where a row comes from. */
  int firstColumn() {
    return firstColumn;
  }

  Type type(int field) {
    return types[field];
  }

  boolean isNumber(int field) {
    return switch (types[field].kind()) {
      case INT, BIGINT, DECIMAL, FLOAT, DOUBLE -> true;
      default -> false;
    };
  }

  /** The text of a field, or null for NULL. */
  @Nullable String text(Row row, int field) {
    if (field < firstColumn) {
      return field < time ? query : field == time ? time(row) : row.isRetraction() ? "-" : "+";
    }
    int column = field - firstColumn;
    if (row.isNull(column)) {
      return null;
    }
    Type type = types[field];
    return switch (type.kind()) {
      case BOOLEAN -> Boolean.toString(row.getBoolean(column));
      case INT, BIGINT -> Long.toString(row.getLong(column));
      case FLOAT -> Scalars.format((float) row.getDouble(column));
      case DOUBLE -> Scalars.format(row.getDouble(column));
      case VARCHAR -> row.getString(column);
      case TIMESTAMP ->
          row.getLong(column) == lastTime
              ? lastTimeText
              : TimestampFormat.format(row.getLong(column));
      default -> Texts.format(type, requireNonNull(JavaValues.toCarrier(type, row.get(column))));
    };
  }

  private String time(Row row) {
    if (row.timeNanos() != lastTime) {
      lastTime = row.timeNanos();
      lastTimeText = TimestampFormat.format(lastTime);
    }
    return lastTimeText;
  }
}
