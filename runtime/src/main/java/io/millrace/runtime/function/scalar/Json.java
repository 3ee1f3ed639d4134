package io.millrace.runtime.function.scalar;

import static io.millrace.runtime.text.Printable.quote;

import io.millrace.runtime.value.ValueException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;

/**
 * Reads JSON text in one pass, without a tree. Each method reads all of it, so bad JSON fails
 * wherever the fault is. Values are handed out as they were written.
 */
final class Json {
  /** Names in users' data may never repeat, so they are not kept in a table. */
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(1_000).build())
          .build();

  /** Reads the value that starts at the parser's token, and stops on its last token. */
  private interface Reading<T> {
    T read(Json json);
  }

  private final String text;
  private final JsonParser parser;

  private Json(String text, JsonParser parser) {
    this.text = text;
    this.parser = parser;
  }

  /** The value at a path of names and array indexes, which count from 0 or back from -1. */
  static @Nullable String find(String text, List<?> path) {
    return read(text, json -> Optional.ofNullable(json.descend(path))).orElse(null);
  }

  /**
   * A string without its quotes and escapes, null for JSON's null, and any other value as it is.
   */
  static @Nullable String unquote(@Nullable String value) {
    if (value == null || value.equals("null")) {
      return null;
    }
    return value.startsWith("\"") ? read(value, json -> json.parser.getString()) : value;
  }

  static List<String> elements(String text) {
    return read(text, json -> json.children(JsonToken.START_ARRAY, "an array", Json::value));
  }

  static List<String> keys(String text) {
    return read(text, json -> json.children(JsonToken.START_OBJECT, "an object", Json::key));
  }

  private static <T> T read(String text, Reading<T> reading) {
    try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text.toCharArray())) {
      if (parser.nextToken() == null) {
        throw notJson(text, "it is empty");
      }
      T result = reading.read(new Json(text, parser));
      if (parser.nextToken() != null) {
        throw notJson(text, "more follows its value");
      }
      return result;
    } catch (StreamConstraintsException e) {
      throw notJson(
          text, "it nests over 1,000 deep, or has a number, name or string too long to read");
    } catch (JacksonException e) {
      throw notJson(text, "it goes wrong near character " + (e.getLocation().getCharOffset() + 1));
    }
  }

  /** Of two members with one name the last counts, as in PostgreSQL. */
  private @Nullable String descend(List<?> path) {
    if (path.isEmpty()) {
      return value();
    }
    List<?> rest = path.subList(1, path.size());
    if (parser.hasToken(JsonToken.START_ARRAY)) {
      return descendArray(index(path.get(0).toString()), rest);
    }
    String found = null;
    if (parser.hasToken(JsonToken.START_OBJECT)) {
      while (parser.nextValue() != JsonToken.END_OBJECT) {
        if (path.get(0).equals(parser.currentName())) {
          found = descend(rest);
        } else {
          parser.skipChildren();
        }
      }
    }
    return found;
  }

  private @Nullable String descendArray(int index, List<?> rest) {
    List<@Nullable String> candidates = new ArrayList<>();
    for (int i = 0; parser.nextToken() != JsonToken.END_ARRAY; i++) {
      if (i == index || index < 0) {
        candidates.add(descend(rest));
      } else {
        parser.skipChildren();
      }
    }
    int at = index < 0 ? candidates.size() + index : 0;
    return at >= 0 && at < candidates.size() ? candidates.get(at) : null;
  }

  /** A step that is not a number is past the end of any array. */
  private static int index(String step) {
    try {
      return Integer.parseInt(step);
    } catch (NumberFormatException e) {
      return Integer.MAX_VALUE;
    }
  }

  private List<String> children(JsonToken start, String kind, Reading<String> child) {
    if (!parser.hasToken(start)) {
      throw new ValueException(quote(text) + " is not " + kind + " in JSON");
    }
    List<String> children = new ArrayList<>();
    while (!parser.nextValue().isStructEnd()) {
      children.add(child.read(this));
    }
    return Collections.unmodifiableList(children);
  }

  private String key() {
    String name = parser.currentName();
    parser.skipChildren();
    return name;
  }

  private String value() {
    int start = (int) parser.currentTokenLocation().getCharOffset();
    parser.skipChildren();
    parser.finishToken();
    return text.substring(
            start, Math.min(text.length(), (int) parser.currentLocation().getCharOffset()))
        .strip();
  }

  private static ValueException notJson(String text, String cause) {
    return new ValueException(quote(text) + " is not JSON: " + cause);
  }
}
