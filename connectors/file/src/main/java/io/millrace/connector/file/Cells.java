package io.millrace.connector.file;

import static io.millrace.runtime.text.Printable.quote;

import io.millrace.api.DeploymentException;
import io.millrace.api.Type;
import io.millrace.runtime.text.Scalars;
import io.millrace.runtime.text.Texts;
import io.millrace.runtime.text.TimestampFormat;
import io.millrace.runtime.value.JavaValues;
import io.millrace.runtime.value.ValueException;
import io.millrace.spi.Collector;
import io.millrace.spi.Field;
import io.millrace.spi.SourceRequest;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text of each declared column in the current record, and the way from there to its type. */
final class Cells {
  private static final Pattern LOOKS_MISSING =
      Pattern.compile("#?n/?a|null|none|nil|nat|missing|\\\\n|[-.?]+", Pattern.CASE_INSENSITIVE);

  private final List<Field> fields;
  private final Type[] types;
  private final TimestampFormat[] times;
  private final NumberStyle numbers;
  private final Set<String> nulls;
  private final @Nullable String[] texts;
  private final boolean[] isJsonNumber;

  Cells(SourceRequest request, Options options) {
    fields = request.fields();
    types = fields.stream().map(field -> field.column().type()).toArray(Type[]::new);
    times = fields.stream().map(Cells::timeFormat).toArray(TimestampFormat[]::new);
    numbers = options.numbers();
    nulls = options.nulls();
    texts = new String[types.length];
    isJsonNumber = new boolean[types.length];
  }

  private static TimestampFormat timeFormat(Field field) {
    try {
      return TimestampFormat.of(field.formats(), field.zone());
    } catch (ValueException e) {
      throw new DeploymentException("column " + field.column().name() + ": " + e.getMessage());
    }
  }

  List<Field> fields() {
    return fields;
  }

  void clear() {
    Arrays.fill(texts, null);
  }

  /** A writer that puts quotes around everything has no other way to write NULL. */
  void clearEmpty() {
    Arrays.setAll(texts, column -> "".equals(texts[column]) ? null : texts[column]);
  }

  /** A JSON number has its own syntax, whatever the file's style of numbers. */
  void set(int column, @Nullable String text, boolean isJsonNumber) {
    texts[column] = text;
    this.isJsonNumber[column] = isJsonNumber;
  }

  /** Sets the collector's columns. Gives the first fault, or null if there is none. */
  @Nullable String copyTo(Collector collector) {
    for (int column = 0; column < texts.length; column++) {
      String text = texts[column];
      if (text == null || isNull(column, text)) {
        continue;
      }
      try {
        copy(column, text, collector);
      } catch (ValueException e) {
        String hint = "; if it marks a missing value, add WITH (nulls = " + quote(text) + ")";
        return ("column " + fields.get(column).column().name() + ": " + e.getMessage())
            + (looksMissing(text) ? hint : "");
      }
    }
    return null;
  }

  static boolean looksMissing(String text) {
    return LOOKS_MISSING.matcher(text).matches();
  }

  private boolean isNull(int column, String text) {
    return (text.isEmpty() && types[column].kind() != Type.Kind.VARCHAR)
        || (!nulls.isEmpty() && nulls.contains(text));
  }

  private void copy(int column, String text, Collector collector) {
    Type type = types[column];
    switch (type.kind()) {
      case BOOLEAN -> collector.setBoolean(column, Scalars.parseBoolean(text));
      case INT -> collector.setLong(column, Scalars.parseInt(number(column, text)));
      case BIGINT -> collector.setLong(column, Scalars.parseLong(number(column, text)));
      case FLOAT -> collector.setDouble(column, Scalars.parseFloat(number(column, text)));
      case DOUBLE -> collector.setDouble(column, Scalars.parseDouble(number(column, text)));
      case DECIMAL -> collector.setValue(column, Scalars.parseDecimal(number(column, text), type));
      case VARCHAR -> collector.setString(column, text);
      case TIMESTAMP -> collector.setLong(column, times[column].parse(text));
      case VARBINARY, DATE, INTERVAL ->
          setCarrier(column, Texts.parse(type, text, times[column]), collector);
      case ARRAY, MAP, ROW ->
          setCarrier(column, NestedJson.parse(type, text, times[column]), collector);
    }
  }

  private void setCarrier(int column, @Nullable Object carrier, Collector collector) {
    Object value = JavaValues.toJava(types[column], carrier);
    if (value != null) {
      collector.setValue(column, value);
    }
  }

  private String number(int column, String text) {
    return isJsonNumber[column] ? text : numbers.plain(text);
  }
}
