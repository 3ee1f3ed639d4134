package io.millrace.spi;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Column;
import io.millrace.api.DeploymentException;
import io.millrace.api.Program.QueryInfo;
import io.millrace.api.Row;
import io.millrace.api.Type;
import io.millrace.runtime.text.JsonText;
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
public final class ResultFields {
  public static final String QUERY = "_query";
  public static final String TIME = "_time";
  public static final String OP = "_op";

  private final String query;
  private final List<String> names = new ArrayList<>();
  private final Type[] types;
  private final String[] jsonNames;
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
    jsonNames = new String[types.length];
    Arrays.setAll(
        jsonNames, i -> (i == 0 ? "" : ",") + JsonText.of(Type.VARCHAR, names.get(i)) + ":");
  }

  /** A column whose name is taken gets a number after it, as in {@code _time_2}. */
  public static List<ResultFields> of(List<QueryInfo> queries) {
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

  /** The name of the query. */
  public String query() {
    return query;
  }

  /** The names of the fields. */
  public List<String> names() {
    return names;
  }

  /**
   * The field of that name, in any case.
   *
   * @param use how a message starts to say what wanted it, such as "the option key names"
   * @throws DeploymentException if there is none
   */
  public int indexOf(String name, String use) {
    return IntStream.range(0, names.size())
        .filter(i -> names.get(i).equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() ->
            new DeploymentException(
                "%s %s, but the columns of %s are %s"
                    .formatted(
                        use,
                        Printable.quote(name),
                        query,
                        Printable.list(names.subList(firstColumn, names.size())))));
  }

  /** The fields before this one say where a row comes from. */
  public int firstColumn() {
    return firstColumn;
  }

  /** The type of a field. */
  public Type type(int field) {
    return types[field];
  }

  /** Whether a field is a number. */
  public boolean isNumber(int field) {
    return switch (types[field].kind()) {
      case INT, BIGINT, DECIMAL, FLOAT, DOUBLE -> true;
      default -> false;
    };
  }

  /** The text of a field, or null for NULL. */
  public @Nullable String text(Row row, int field) {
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

  /** A row as one flat JSON object, on one line. */
  public String json(Row row) {
    StringBuilder json = new StringBuilder("{");
    for (int field = 0; field < types.length; field++) {
      json.append(jsonNames[field]).append(json(row, field));
    }
    return json.append('}').toString();
  }

  /** A field as a JSON value. */
  public String json(Row row, int field) {
    String text = text(row, field);
    if (text == null) {
      return "null";
    }
    return JsonText.isQuoted(types[field], text) ? JsonText.of(Type.VARCHAR, text) : text;
  }

  private String time(Row row) {
    if (row.timeNanos() != lastTime) {
      lastTime = row.timeNanos();
      lastTimeText = TimestampFormat.format(lastTime);
    }
    return lastTimeText;
  }
}
