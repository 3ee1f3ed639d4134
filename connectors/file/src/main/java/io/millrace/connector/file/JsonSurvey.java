package io.millrace.connector.file;

import io.millrace.runtime.text.Printable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Profiles JSON records. Each value that is reached through objects alone becomes a column. */
final class JsonSurvey {
  /** An object within a record that has more keys than this holds data in them, and stays whole. */
  private static final int MAX_KEYS = 200;

  private static final Pattern PLAIN_KEY = Pattern.compile("[\\p{L}\\d_]+");

  private final JsonFactory factory = Json.newFactory();
  private final Survey survey;
  private final Node root;
  private final Supplier<String> place;
  private Set<String> nulls = Set.of();
  private long line;
  private long objects;

  /** The values at one path. */
  private final class Node {
    final String key;
    final Profile profile = new Profile(survey.styles);
    final List<Node> children = new ArrayList<>();
    final Map<String, Node> bySpelling = new HashMap<>();
    final Set<JsonToken> tokens = EnumSet.noneOf(JsonToken.class);
    final Set<JsonToken> elements = EnumSet.noneOf(JsonToken.class);
    long lastObject;

    Node(String key) {
      this.key = key;
    }

    /** Keys that differ only in case are one column, unless an object has both. */
    Node child(String spelling, long object) {
      Node child = bySpelling.get(spelling);
      if (child == null || (child.lastObject == object && !child.key.equals(spelling))) {
        String loose = FieldPath.loose(spelling);
        child =
            children.stream()
                .filter(
                    other -> other.lastObject != object && FieldPath.loose(other.key).equals(loose))
                .findAny()
                .orElse(null);
        if (child == null) {
          child = new Node(spelling);
          children.add(child);
        }
        bySpelling.put(spelling, child);
      }
      child.lastObject = object;
      return child;
    }
  }

  JsonSurvey(Survey survey) {
    this.survey = survey;
    root = new Node("");
    place = () -> survey.file + ":" + line;
  }

  void read(Text text, Options options) throws IOException {
    nulls = options.nulls();
    JsonRecords records = new JsonRecords(text, options.formatOf(text));
    for (int length = records.next(); length != Text.END; length = records.next()) {
      line = text.line();
      String fault = text.fault(length);
      fault = fault != null ? fault : parse(text, length);
      if (fault == null) {
        survey.accept();
      } else {
        survey.reject(line, fault);
      }
    }
  }

  private @Nullable String parse(Text text, int length) throws IOException {
    try (JsonParser parser =
        factory.createParser(ObjectReadContext.empty(), text.chars(), text.start(), length)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return Json.NOT_AN_OBJECT;
      }
      members(parser, root);
      return parser.nextToken() == null ? null : Json.MORE_THAN_ONE;
    } catch (JacksonException e) {
      return Json.fault(e);
    }
  }

  private void members(JsonParser parser, Node node) throws IOException {
    long object = ++objects;
    for (String key = parser.nextName(); key != null; key = parser.nextName()) {
      JsonToken token = parser.nextToken();
      if (!node.equals(root) && node.children.size() > MAX_KEYS) {
        parser.skipChildren();
      } else if (token == JsonToken.VALUE_NULL) {
        node.child(key, object);
      } else {
        value(parser, token, node.child(key, object));
      }
      Survey.requireFew(node.children.size());
    }
  }

  private void value(JsonParser parser, JsonToken token, Node node) throws IOException {
    if (token == JsonToken.START_OBJECT) {
      members(parser, node);
    } else if (token == JsonToken.START_ARRAY) {
      for (JsonToken next = parser.nextToken();
          next != JsonToken.END_ARRAY;
          next = parser.nextToken()) {
        boolean isHuge =
            next == JsonToken.VALUE_NUMBER_INT
                && parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER;
        node.elements.add(isHuge ? JsonToken.VALUE_STRING : next);
        parser.skipChildren();
      }
    } else if (node.profile.isOpen() && !nulls.contains(parser.getString())) {
      node.profile.add(parser.getString(), token.isNumeric(), place);
    }
    node.tokens.add(token);
  }

  /** Ends the reading. */
  void addColumns() throws IOException {
    root.children.forEach(child -> addColumns(child, "", "$"));
    Survey.requireFew(survey.columns.size());
  }

  private void addColumns(Node node, String prefix, String parent) {
    String key = node.key;
    if (!Printable.escape(key).equals(key) || (key.contains("\"") && key.contains("'"))) {
      survey.remarks.add(
          Remark.choice("the field %s is left out: no PATH can name it", Printable.quote(key)));
      return;
    }
    String quote = key.contains("\"") ? "'" : "\"";
    String path =
        parent + (PLAIN_KEY.matcher(key).matches() ? "." + key : "[" + quote + key + quote + "]");
    String name = prefix + (key.isBlank() ? "field" : key.strip());
    boolean isRow = node.tokens.equals(Set.of(JsonToken.START_OBJECT));
    if (isRow && !node.children.isEmpty() && node.children.size() <= MAX_KEYS) {
      node.children.forEach(child -> addColumns(child, name + "_", path));
    } else {
      survey.columns.add(
          new Survey.Found(name, name.equals(key) ? null : path, node.profile, nested(node)));
    }
  }

  private static @Nullable Guess nested(Node node) {
    if (node.tokens.stream().noneMatch(JsonToken::isStructStart)) {
      return null;
    } else if (!node.tokens.equals(Set.of(JsonToken.START_ARRAY))) {
      return new Guess("VARCHAR").with(Remark.choice("JSON text, since its shape varies"));
    }
    node.elements.remove(JsonToken.VALUE_NULL);
    if (node.elements.equals(Set.of(JsonToken.VALUE_NUMBER_INT))) {
      return new Guess("ARRAY<BIGINT>");
    } else if (!node.elements.isEmpty() && node.elements.stream().allMatch(JsonToken::isNumeric)) {
      return new Guess("ARRAY<DOUBLE>");
    } else if (!node.elements.isEmpty() && node.elements.stream().allMatch(JsonToken::isBoolean)) {
      return new Guess("ARRAY<BOOLEAN>");
    }
    Guess texts = new Guess("ARRAY<VARCHAR>");
    return node.elements.stream().anyMatch(JsonToken::isStructStart)
        ? texts.with(Remark.choice("each element is JSON text"))
        : texts;
  }
}
