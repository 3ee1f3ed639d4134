package io.millrace.testing;

import static java.util.stream.Collectors.joining;

import io.millrace.api.Column;
import io.millrace.api.Type;
import io.millrace.runtime.text.Printable;
import io.millrace.runtime.text.Scalars;
import io.millrace.runtime.text.Texts;
import io.millrace.runtime.text.TimestampFormat;
import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Values as scripts spell them. What cannot be read throws ValueException. */
final class Values {
  /** Floating-point results may differ by rounding, so only so many digits are compared. */
  private static final MathContext DIGITS = new MathContext(12);

  private static final TimestampFormat TIMES =
      TimestampFormat.of(List.of("epoch_seconds", "iso"), ZoneOffset.UTC);

  /** A time so near to 1970 is shown as seconds. */
  private static final long NEAR_SECONDS = 10_000_000;

  private Values() {}

  static List<@Nullable Object> parseRow(List<Column> columns, String text) {
    List<String> parts = split(text, ',');
    if (parts.size() != columns.size()) {
      throw new ValueException(
          "this has %d values, and needs one for each of %s".formatted(parts.size(), columns));
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (String part : parts) {
      values.add(parse(columns.get(values.size()).type(), part));
    }
    return values;
  }

  /** Takes seconds since 1970, or a date and a time, which are UTC unless they say otherwise. */
  static Instant parseTime(String text) {
    return Ticks.toInstant(TIMES.parse(text));
  }

  static Duration parseDuration(String text) {
    return Duration.ofNanos((long) Texts.parse(Type.INTERVAL, text, TIMES));
  }

  static String parseText(String text) {
    return inside("'", text, "'").replace("''", "'");
  }

  private static @Nullable Object parse(Type type, String text) {
    if (text.equalsIgnoreCase("NULL")) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN -> Scalars.parseBoolean(text);
      case INT, BIGINT -> Scalars.parseLong(text);
      case DECIMAL -> Scalars.parseDecimal(text);
      case FLOAT -> Scalars.parseFloat(text);
      case DOUBLE -> Scalars.parseDouble(text);
      case VARCHAR -> parseText(text);
      case VARBINARY -> parseBytes(inside("X'", text, "'"));
      case DATE -> LocalDate.ofEpochDay(TIMES.parseDate(text));
      case TIMESTAMP -> parseTime(text);
      case INTERVAL -> parseDuration(text);
      case ARRAY ->
          split(inside("[", text, "]"), ',').stream().map(e -> parse(type.member(0), e)).toList();
      case MAP -> parseMap(type, inside("{", text, "}"));
      case ROW -> byName(type.members(), parseRow(type.members(), inside("(", text, ")")));
    };
  }

  private static byte[] parseBytes(String digits) {
    if (digits.length() % 2 != 0 || !digits.chars().allMatch(HexFormat::isHexDigit)) {
      throw new ValueException("a VARBINARY is pairs of hexadecimal digits, as in X'00ff'");
    }
    return HexFormat.of().parseHex(digits);
  }

  static Map<String, @Nullable Object> byName(List<Column> columns, List<@Nullable Object> values) {
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    for (int i = 0; i < values.size(); i++) {
      row.put(columns.get(i).name(), values.get(i));
    }
    return row;
  }

  private static Object parseMap(Type type, String entries) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (String entry : split(entries, ',')) {
      List<String> sides = split(entry, '=');
      if (sides.size() != 2) {
        throw new ValueException("a MAP is written {key = value, ...}");
      }
      map.put(parse(type.member(0), sides.get(0)), parse(type.member(1), sides.get(1)));
    }
    return map;
  }

  private static String inside(String open, String text, String close) {
    if (text.length() <= open.length() || !text.startsWith(open) || !text.endsWith(close)) {
      throw new ValueException(
          "write " + open + "..." + close + " around " + Printable.shorten(text, 60));
    }
    return text.substring(open.length(), text.length() - close.length());
  }

  /** Splits at the separators that are outside quotes and brackets. */
  static List<String> split(String text, char separator) {
    List<String> parts = new ArrayList<>();
    boolean quoted = false;
    int depth = 0;
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      quoted ^= c == '\'';
      if (!quoted && "([{".indexOf(c) >= 0) {
        depth++;
      } else if (!quoted && ")]}".indexOf(c) >= 0) {
        depth--;
      } else if (!quoted && depth == 0 && c == separator) {
        parts.add(text.substring(start, i).strip());
        start = i + 1;
      }
    }
    if (!text.isBlank()) {
      parts.add(text.substring(start).strip());
    }
    return parts;
  }

  /** Two rows count as the same if their text is. */
  static String formatRow(List<Column> columns, List<? extends @Nullable Object> values) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> format(columns.get(i).type(), values.get(i)))
        .collect(joining(", "));
  }

  static String format(Instant time) {
    return Math.abs(time.getEpochSecond()) < NEAR_SECONDS
        ? BigDecimal.valueOf(Ticks.of(time), 9).stripTrailingZeros().toPlainString()
        : time.toString();
  }

  private static String format(Type type, @Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    return switch (type.kind()) {
      case BOOLEAN -> value.toString().toUpperCase(Locale.ROOT);
      case INT, BIGINT, FLOAT, DATE, INTERVAL -> value.toString();
      case DECIMAL -> ((BigDecimal) value).toPlainString();
      case DOUBLE -> format((double) value);
      case VARCHAR -> "'" + value.toString().replace("'", "''") + "'";
      case VARBINARY -> "X'" + HexFormat.of().formatHex((byte[]) value) + "'";
      case TIMESTAMP -> format((Instant) value);
      case ARRAY ->
          ((List<?>) value)
              .stream().map(e -> format(type.member(0), e)).collect(joining(", ", "[", "]"));
      case MAP ->
          ((Map<?, ?>) value)
              .entrySet().stream()
                  .map(e ->
                      format(type.member(0), e.getKey())
                          + " = "
                          + format(type.member(1), e.getValue()))
                  .collect(joining(", ", "{", "}"));
      case ROW ->
          "(" + formatRow(type.members(), new ArrayList<>(((Map<?, ?>) value).values())) + ")";
    };
  }

  private static String format(double number) {
    return Double.toString(
        Double.isFinite(number) ? new BigDecimal(number).round(DIGITS).doubleValue() : number);
  }
}
