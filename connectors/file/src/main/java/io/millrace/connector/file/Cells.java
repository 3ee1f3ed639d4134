package io.millrace.connector.file;

import static io.millrace.runtime.text.Printable.quote;

import java.util.stream.Stream;
import io.millrace.spi.RowBuilder;
import io.millrace.runtime.text.Span;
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
  private final String[] nulls;
  private final ShortTexts shortTexts;
  private final @Nullable CharSequence[] texts;
  private final Span[] spans;
  private final boolean[] isJsonNumber;

  Cells(SourceRequest request, Options options) {
    this(request.fields(), request.fields().stream().map(Cells::timeFormat).toArray(TimestampFormat[]::new),
        options.numbers(), options.nulls().toArray(String[]::new), new ShortTexts());
  }

  private Cells(List<Field> fields, TimestampFormat[] times, NumberStyle numbers, String[] nulls, ShortTexts shortTexts) {
    this.fields = fields;
    this.times = times;
    this.numbers = numbers;
    this.nulls = nulls;
    this.shortTexts = shortTexts;
    types = fields.stream().map(field -> field.column().type()).toArray(Type[]::new);
    texts = new CharSequence[types.length];
    spans = Stream.generate(Span::new).limit(types.length).toArray(Span[]::new);
    isJsonNumber = new boolean[types.length];
  }

  /** Cells of the same columns, for another thread. */
  Cells copy() {
    return new Cells(fields, times, numbers, nulls, shortTexts);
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
    Arrays.setAll(texts, column -> texts[column] instanceof String text && text.isEmpty() ? null : texts[column]);
  }

  /** A JSON number has its own syntax, whatever the file's style of numbers. */
  void set(int column, @Nullable String text, boolean isJsonNumber) {
    texts[column] = text;
    this.isJsonNumber[column] = isJsonNumber;
  }

  /** The buffer must stay as it is until the cells are copied. */
  void set(int[] columns, char[] chars, int from, int to, boolean isJsonNumber) {
    for (int column : columns) {
      texts[column] = spans[column].moveTo(chars, from, to);
      this.isJsonNumber[column] = isJsonNumber;
    }
  }

  @Nullable CharSequence text(int column) {
    return texts[column];
  }

  /** Sets the row's columns. Gives the first fault, or null if there is none. */
  @Nullable String copyTo(RowBuilder row) {
    for (int column = 0; column < texts.length; column++) {
      CharSequence text = texts[column];
      if (text == null || isNull(column, text)) {
        continue;
      }
      try {
        convert(column, text, row);
      } catch (ValueException e) {
        return fault(column, text.toString(), e);
      }
    }
    return null;
  }

  private String fault(int column, String text, ValueException cause) {
    String hint = "; if it marks a missing value, add WITH (nulls = " + quote(text) + ")";
    return ("column " + fields.get(column).column().name() + ": " + cause.getMessage())
        + (looksMissing(text) ? hint : "");
  }

  static boolean looksMissing(String text) {
    return LOOKS_MISSING.matcher(text).matches();
  }

  private boolean isNull(int column, CharSequence text) {
    for (String marker : nulls) {
      if (marker.contentEquals(text)) {
        return true;
      }
    }
    return text.length() == 0 && types[column].kind() != Type.Kind.VARCHAR;
  }

  private void convert(int column, CharSequence text, RowBuilder row) {
    Type type = types[column];
    switch (type.kind()) {
      case BOOLEAN -> row.setBoolean(column, Scalars.parseBoolean(shortTexts.of(text)));
      case INT -> row.setLong(column, Scalars.parseInt(number(column, text)));
      case BIGINT -> row.setLong(column, Scalars.parseLong(number(column, text)));
      case FLOAT -> row.setDouble(column, Scalars.parseFloat(number(column, text).toString()));
      case DOUBLE -> row.setDouble(column, Scalars.parseDouble(number(column, text)));
      case DECIMAL -> row.setValue(column, Scalars.parseDecimal(number(column, text).toString(), type));
      case VARCHAR -> row.setString(column, shortTexts.of(text));
      case TIMESTAMP -> row.setLong(column, times[column].parse(text));
      case VARBINARY, DATE, INTERVAL ->
          setCarrier(column, Texts.parse(type, text.toString(), times[column]), row);
      case ARRAY, MAP, ROW ->
          setCarrier(column, NestedJson.parse(type, text.toString(), times[column]), row);
    }
  }

  private void setCarrier(int column, @Nullable Object carrier, RowBuilder row) {
    Object value = JavaValues.toJava(types[column], carrier);
    if (value != null) {
      row.setValue(column, value);
    }
  }

  private CharSequence number(int column, CharSequence text) {
    return isJsonNumber[column] || numbers.leaves(text) ? text : numbers.plain(text.toString());
  }
}
