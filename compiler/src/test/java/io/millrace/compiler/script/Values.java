package io.millrace.compiler.script;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.api.Column;
import io.millrace.api.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Values as scripts spell them. */
final class Values {
  /** Floating-point results may differ by rounding, so only so many digits are compared. */
  private static final MathContext DIGITS = new MathContext(12);

  private Values() {}

  static List<@Nullable Object> parseRow(List<Column> columns, String text) {
    List<String> parts = split(text, ',');
    if (parts.size() != columns.size()) {
      throw new IllegalArgumentException(text + " does not fit " + columns);
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (String part : parts) {
      values.add(parse(columns.get(values.size()).type(), part));
    }
    return values;
  }

  /** Takes seconds since 1970, or ISO 8601. */
  static Instant parseTime(String text) {
    return text.contains("T")
        ? Instant.parse(text)
        : Instant.EPOCH.plusNanos(new BigDecimal(text).movePointRight(9).longValueExact());
  }

  private static @Nullable Object parse(Type type, String text) {
    if (text.equals("NULL")) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN -> requireNonNull(Map.of("TRUE", true, "FALSE", false).get(text), text);
      case INT, BIGINT -> Long.valueOf(text);
      case DECIMAL -> new BigDecimal(text);
      case FLOAT -> Float.valueOf(text);
      case DOUBLE -> Double.valueOf(text);
      case VARCHAR -> inside("'", text, "'").replace("''", "'");
      case VARBINARY -> HexFormat.of().parseHex(inside("X'", text, "'"));
      case DATE -> LocalDate.parse(text);
      case TIMESTAMP -> parseTime(text);
      case INTERVAL -> Duration.parse(text);
      case ARRAY ->
          split(inside("[", text, "]"), ',').stream().map(e -> parse(type.member(0), e)).toList();
      case MAP -> parseMap(type, inside("{", text, "}"));
      case ROW -> byName(type.members(), parseRow(type.members(), inside("(", text, ")")));
    };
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
      map.put(parse(type.member(0), sides.get(0)), parse(type.member(1), sides.get(1)));
    }
    return map;
  }

  private static String inside(String open, String text, String close) {
    if (!text.startsWith(open) || !text.endsWith(close)) {
      throw new IllegalArgumentException(text + " must be written " + open + "..." + close);
    }
    return text.substring(open.length(), text.length() - close.length());
  }

  /** Splits at the separators that are outside quotes and brackets. */
  private static List<String> split(String text, char separator) {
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

  /** Two values count as the same if their text is. */
  static String format(@Nullable Object value) {
    if (value instanceof String text) {
      return "'" + text.replace("'", "''") + "'";
    } else if (value instanceof byte[] bytes) {
      return "X'" + HexFormat.of().formatHex(bytes) + "'";
    } else if (value instanceof BigDecimal exact) {
      return exact.toPlainString();
    } else if (value instanceof Double number && Double.isFinite(number)) {
      return Double.toString(new BigDecimal(number).round(DIGITS).doubleValue());
    } else if (value instanceof List<?> list) {
      return list.stream().map(Values::format).collect(joining(", ", "[", "]"));
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> format(entry.getKey()) + " = " + format(entry.getValue()))
          .collect(joining(", ", "{", "}"));
    }
    return value == null ? "NULL" : value.toString();
  }
}
