package io.millrace.connector.file;

import static io.millrace.runtime.text.Printable.quote;

import io.millrace.api.Type;
import io.millrace.runtime.text.Texts;
import io.millrace.runtime.text.TimestampFormat;
import io.millrace.runtime.value.Nested;
import io.millrace.runtime.value.ValueException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** Reads JSON text as an ARRAY, a MAP or a ROW. */
final class NestedJson {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder(Json.newFactory())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private final TimestampFormat times;

  private NestedJson(TimestampFormat times) {
    this.times = times;
  }

  /** The carrier of the value. */
  static @Nullable Object parse(Type type, String json, TimestampFormat times) {
    try {
      return new NestedJson(times).carrier(type, MAPPER.readTree(json));
    } catch (JacksonException e) {
      throw new ValueException(quote(json) + " does not fit " + type + ": " + Json.fault(e));
    } catch (NumberFormatException e) {
      throw new ValueException(quote(json) + " has a number that is too large");
    }
  }

  private @Nullable Object carrier(Type type, JsonNode node) {
    if (node.isNull() || node.isMissingNode()) {
      return null;
    }
    return switch (type.kind()) {
      case ARRAY -> array(type, node);
      case MAP -> map(type, node);
      case ROW -> row(type, node);
      default -> Texts.parse(type, node.isValueNode() ? node.asString() : node.toString(), times);
    };
  }

  private Object array(Type type, JsonNode node) {
    require(node.isArray(), type, node);
    @Nullable Object[] elements = new Object[node.size()];
    Arrays.setAll(elements, i -> member(i, type.member(0), node.get(i)));
    return Nested.list(elements);
  }

  private Object map(Type type, JsonNode node) {
    require(node.isObject(), type, node);
    List<@Nullable Object> entries = new ArrayList<>();
    for (Map.Entry<String, JsonNode> entry : node.properties()) {
      Type key = type.member(0);
      entries.add(
          key.members().isEmpty()
              ? Texts.parse(key, entry.getKey(), times)
              : parse(key, entry.getKey(), times));
      entries.add(member(entry.getKey(), type.member(1), entry.getValue()));
    }
    return Nested.map(entries.toArray());
  }

  /** Takes an object by name, or an array of the right length by position. */
  private Object row(Type type, JsonNode node) {
    @Nullable Object[] fields = new Object[type.members().size()];
    require(node.isObject() || (node.isArray() && node.size() == fields.length), type, node);
    for (int i = 0; i < fields.length; i++) {
      String name = type.members().get(i).name();
      fields[i] = member(name, type.member(i), node.isArray() ? node.get(i) : field(node, name));
    }
    return Nested.list(fields);
  }

  private static JsonNode field(JsonNode object, String name) {
    if (!object.has(name)) {
      for (Map.Entry<String, JsonNode> entry : object.properties()) {
        if (FieldPath.loose(entry.getKey()).equals(FieldPath.loose(name))) {
          return entry.getValue();
        }
      }
    }
    return object.path(name);
  }

  private @Nullable Object member(Object step, Type type, JsonNode node) {
    try {
      return carrier(type, node);
    } catch (ValueException e) {
      String place =
          step instanceof String name ? "field " + quote(name) : "element [" + step + "]";
      throw new ValueException(place + ": " + e.getMessage());
    }
  }

  private static void require(boolean fits, Type type, JsonNode node) {
    if (!fits) {
      throw new ValueException(quote(node.toString()) + " does not fit " + type);
    }
  }
}
