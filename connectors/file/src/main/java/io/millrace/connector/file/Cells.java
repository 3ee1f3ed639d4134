package io.millrace.connector.file;

import static io.millrace.runtime.text.Printable.quote;

import io.millrace.api.DeploymentException;
import io.millrace.api.Type;
import io.millrace.runtime.text.Scalars;
import io.millrace.runtime.text.Span;
import io.millrace.runtime.text.Texts;
import io.millrace.runtime.text.TimestampFormat;
import io.millrace.runtime.value.JavaValues;
import io.millrace.runtime.value.ValueException;
import io.millrace.spi.Field;
import io.millrace.spi.RowBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The text of each declared column in the current record, and the way from there to its type. */
final class Cells {
  private static final Pattern LOOKS_MISSING =
      Pattern.compile("#?n/?a|null|none|nil|nat|missing|\\\\n|[-.?]+", Pattern.CASE_INSENSITIVE);

  private interface Converter {
    void convert(CharSequence text, RowBuilder row);
  }

  /** Those that have copies of these cells. They outlast a text, as the next can use them too. */
  final List<Block> blocks = new ArrayList<>();

  private final List<Field> fields;
  private final Type[] types;
  private final TimestampFormat[] times;
  private final NumberStyle numbers;
  private final String[] nulls;
  final ShortTexts shortTexts;
  private final Converter[] converters;

  /** A cell is its span, or else its text. Storing a span as a text would cost a write barrier. */
  private final boolean[] isSpan;

  private final Span[] spans;
  private final @Nullable String[] texts;
  private final boolean[] isJsonNumber;
  private boolean isBlank = true;

  Cells(List<Field> fields, NumberStyle numbers, Set<String> nulls) {
    this(
        fields,
        fields.stream().map(Cells::timeFormat).toArray(TimestampFormat[]::new),
        numbers,
        nulls.toArray(String[]::new),
        new ShortTexts());
  }

  private Cells(
      List<Field> fields,
      TimestampFormat[] times,
      NumberStyle numbers,
      String[] nulls,
      ShortTexts shortTexts) {
    this.fields = fields;
    this.times = times;
    this.numbers = numbers;
    this.nulls = nulls;
    this.shortTexts = shortTexts;
    types = fields.stream().map(field -> field.column().type()).toArray(Type[]::new);
    isSpan = new boolean[types.length];
    texts = new String[types.length];
    spans = Stream.generate(Span::new).limit(types.length).toArray(Span[]::new);
    isJsonNumber = new boolean[types.length];
    converters =
        IntStream.range(0, types.length).mapToObj(this::converter).toArray(Converter[]::new);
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

  TimestampFormat timeFormat(int column) {
    return times[column];
  }

  boolean hasPlainNumbers() {
    return numbers.isPlain();
  }

  boolean hasNullMarkers() {
    return nulls.length > 0;
  }

  void clear() {
    if (!isBlank) {
      Arrays.fill(isSpan, false);
      Arrays.fill(texts, null);
      isBlank = true;
    }
  }

  /** A writer that puts quotes around everything has no other way to write NULL. */
  void clearEmpty() {
    Arrays.setAll(texts, column -> "".equals(texts[column]) ? null : texts[column]);
  }

  /** A JSON number has its own syntax, whatever the file's style of numbers. */
  void set(int column, @Nullable String text, boolean isJsonNumber) {
    texts[column] = text;
    isBlank = false;
    this.isJsonNumber[column] = isJsonNumber;
  }

  /** The buffer must stay as it is until the cells are copied. */
  void set(int[] columns, char[] chars, int from, int to, boolean isJsonNumber) {
    for (int column : columns) {
      spans[column].moveTo(chars, from, to);
      isSpan[column] = true;
      isBlank = false;
      this.isJsonNumber[column] = isJsonNumber;
    }
  }

  @Nullable CharSequence text(int column) {
    return isSpan[column] ? spans[column] : texts[column];
  }

  /** Sets the row's columns. Gives the first fault, or null if there is none. */
  @Nullable String copyTo(RowBuilder row) {
    for (int column = 0; column < texts.length && !isBlank; column++) {
      CharSequence text = text(column);
      if (text == null || isNull(column, text)) {
        continue;
      }
      try {
        converters[column].convert(text, row);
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
    return isNullMarker(text) || (text.length() == 0 && types[column].kind() != Type.Kind.VARCHAR);
  }

  boolean isNullMarker(CharSequence text) {
    for (String marker : nulls) {
      if (marker.contentEquals(text)) {
        return true;
      }
    }
    return false;
  }

  private Converter converter(int column) {
    Type type = types[column];
    TimestampFormat time = times[column];
    return switch (type.kind()) {
      case BOOLEAN ->
          (text, row) -> row.setBoolean(column, Scalars.parseBoolean(shortTexts.of(text)));
      case INT -> (text, row) -> row.setLong(column, Scalars.parseInt(number(column, text)));
      case BIGINT -> (text, row) -> row.setLong(column, Scalars.parseLong(number(column, text)));
      case FLOAT ->
          (text, row) -> row.setDouble(column, Scalars.parseFloat(number(column, text).toString()));
      case DOUBLE ->
          (text, row) -> row.setDouble(column, Scalars.parseDouble(number(column, text)));
      case DECIMAL ->
          (text, row) ->
              row.setValue(column, Scalars.parseDecimal(number(column, text).toString(), type));
      case VARCHAR -> (text, row) -> row.setString(column, shortTexts.of(text));
      case TIMESTAMP -> (text, row) -> row.setLong(column, time.parse(text));
      case VARBINARY, DATE, INTERVAL ->
          (text, row) -> setCarrier(column, Texts.parse(type, text.toString(), time), row);
      case ARRAY, MAP, ROW ->
          (text, row) -> setCarrier(column, NestedJson.parse(type, text.toString(), time), row);
    };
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
