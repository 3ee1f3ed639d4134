package io.millrace.runtime.text;

import io.millrace.api.Type;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a carrier as JSON. NaN and the infinities, which JSON lacks, are written as strings. */
public final class JsonText {
  private final StringBuilder json = new StringBuilder();

  private JsonText() {}

  /** A ROW and a MAP are objects, and a key is the text of its value. */
  public static String of(Type type, @Nullable Object carrier) {
    JsonText text = new JsonText();
    text.value(type, carrier);
    return text.json.toString();
  }

  /** Whether JSON has what {@link Texts#format} wrote as a string, rather than as it stands. */
  public static boolean isQuoted(Type type, String text) {
    return switch (type.kind()) {
      case BOOLEAN, INT, BIGINT, DECIMAL, ARRAY, MAP, ROW -> false;
      case FLOAT, DOUBLE -> !Scalars.isDigit(text.charAt(text.length() - 1));
      case VARCHAR, VARBINARY, DATE, TIMESTAMP, INTERVAL -> true;
    };
  }

  private void value(Type type, @Nullable Object carrier) {
    if (carrier == null) {
      json.append("null");
      return;
    }
    switch (type.kind()) {
      case ARRAY -> array(type.member(0), (List<?>) carrier);
      case MAP -> map(type, (Map<?, ?>) carrier);
      case ROW -> row(type, (List<?>) carrier);
      default -> {
        String text = Texts.format(type, carrier);
        if (isQuoted(type, text)) {
          string(text);
        } else {
          json.append(text);
        }
      }
    }
  }

  private void array(Type type, List<?> elements) {
    json.append('[');
    for (Object element : elements) {
      separate();
      value(type, element);
    }
    json.append(']');
  }

  private void map(Type type, Map<?, ?> entries) {
    json.append('{');
    entries.forEach(
        (key, value) -> member(Texts.format(type.member(0), key), type.member(1), value));
    json.append('}');
  }

  private void row(Type type, List<?> fields) {
    json.append('{');
    for (int i = 0; i < fields.size(); i++) {
      member(type.members().get(i).name(), type.member(i), fields.get(i));
    }
    json.append('}');
  }

  private void member(String name, Type type, @Nullable Object carrier) {
    separate();
    string(name);
    json.append(':');
    value(type, carrier);
  }

  private void separate() {
    char last = json.charAt(json.length() - 1);
    if (last != '[' && last != '{') {
      json.append(',');
    }
  }

  /** The escapes of {@link Printable} are JSON's, and cover every character that needs one. */
  private void string(String text) {
    String escaped = Printable.escape(text.replace("\\", "\\\\").replace("\"", "\\\""));
    json.append('"').append(escaped).append('"');
  }
}
