package io.millrace.runtime.function.scalar;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Type;
import io.millrace.runtime.function.ScalarFunction;
import io.millrace.runtime.text.JsonText;
import io.millrace.runtime.value.ValueException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JSON, held as VARCHAR. Text that is not JSON fails; a value that is not there is NULL. */
public final class JsonFunctions {
  private JsonFunctions() {}

  @ScalarFunction(
      value = "json_extract_path",
      doc = "The JSON at a path of names and indexes from 0.")
  public static @Nullable String extract(String json, String... path) {
    return Json.find(json, Arrays.asList(path));
  }

  @ScalarFunction(
      value = "json_extract_path_text",
      doc = "As `json_extract_path`, but a string loses its quotes and null is NULL.")
  public static @Nullable String extractText(String json, String... path) {
    return Json.unquote(extract(json, path));
  }

  @ScalarFunction(value = "json_query", doc = "The JSON at a path such as `$.quotes[0].price`.")
  public static @Nullable String query(String json, JsonPath path) {
    return Json.find(json, path.steps());
  }

  @ScalarFunction(
      value = "json_value",
      doc = "The string, number or boolean at a path, as text; otherwise NULL.")
  public static @Nullable String value(String json, JsonPath path) {
    String value = query(json, path);
    return value == null || value.startsWith("{") || value.startsWith("[")
        ? null
        : Json.unquote(value);
  }

  @ScalarFunction(value = "json_exists", doc = "Whether there is a value at a path.")
  public static boolean exists(String json, JsonPath path) {
    return query(json, path) != null;
  }

  @ScalarFunction(
      value = "json_typeof",
      doc = "One of object, array, string, number, boolean and null.")
  public static String typeOf(String json) {
    return switch (requireNonNull(extract(json)).charAt(0)) {
      case '{' -> "object";
      case '[' -> "array";
      case '"' -> "string";
      case 't', 'f' -> "boolean";
      case 'n' -> "null";
      default -> "number";
    };
  }

  @ScalarFunction(value = "json_valid", doc = "Whether the text is JSON.", neverFails = true)
  public static boolean isValid(String text) {
    try {
      return extract(text) != null;
    } catch (ValueException e) {
      return false;
    }
  }

  @ScalarFunction(value = "json_array_length", doc = "The number of elements of a JSON array.")
  public static int arrayLength(String json) {
    return Json.elements(json).size();
  }

  @ScalarFunction(
      value = "json_array_elements",
      doc = "The elements of a JSON array, each as JSON.")
  public static List<String> elements(String json) {
    return Json.elements(json);
  }

  @ScalarFunction(
      value = "json_array_elements_text",
      doc = "The elements of a JSON array; a string loses its quotes and null is NULL.")
  public static List<String> elementsText(String json) {
    return Json.elements(json).stream().map(Json::unquote).toList();
  }

  @ScalarFunction(value = "json_object_keys", doc = "The names in a JSON object, as they come.")
  public static List<String> keys(String json) {
    return Json.keys(json);
  }

  @ScalarFunction(
      value = "to_json",
      doc = "Any value as JSON; a ROW or a MAP is an object.",
      neverFails = true)
  public static <T> String toJson(T x, Type type) {
    return JsonText.of(type, x);
  }
}
