package io.millrace.connector.file;

import static io.millrace.runtime.text.Printable.quote;
import static java.util.stream.Collectors.joining;

import io.millrace.api.DeploymentException;
import io.millrace.spi.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a column is found in a record.
 *
 * @param text its {@code PATH} clause, or else its name
 * @param steps the String name of a member, or the Integer position of an element, at each level
 */
record FieldPath(String text, List<Object> steps) {
  private static final Pattern IS_JSON_PATH = Pattern.compile("\\$([.\\[].*)?", Pattern.DOTALL);
  private static final Pattern STEP =
      Pattern.compile(
          "\\[(\\d{1,9})]|\\['([^']*)']|\\[\"([^\"]*)\"]|\\.\"([^\"]*)\"|\\.([^.\\[*\"][^.\\[]*)");

  static FieldPath of(Field field) {
    String path = field.path();
    if (path == null || !IS_JSON_PATH.matcher(path).matches()) {
      String name = path == null ? field.column().name() : path;
      return new FieldPath(name, List.of(name));
    }
    List<Object> steps = new ArrayList<>();
    Matcher step = STEP.matcher(path);
    for (int at = 1; at < path.length(); at = step.end()) {
      if (!step.region(at, path.length()).lookingAt() || steps.size() == Json.MAX_DEPTH) {
        throw new DeploymentException(
            "column %s: PATH %s is not understood; write it like $.a.b[0] or $[\"a b\"]"
                .formatted(field.column().name(), quote(path)));
      }
      int group = 1;
      while (step.group(group) == null) {
        group++;
      }
      steps.add(group == 1 ? Integer.valueOf(step.group(1)) : step.group(group));
    }
    return new FieldPath(path, List.copyOf(steps));
  }

  /** What is left of a name when case and the spaces around it are ignored. */
  static String loose(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }

  /** The cell that {@code $[n]} stands for in a flat record, or -1 for any other path. */
  int position() {
    return steps.size() == 1 && steps.get(0) instanceof Integer position ? position : -1;
  }

  /** The header that stands for this path in a flat record: {@code a.b} for {@code $.a.b}. */
  String header() {
    return steps.isEmpty() ? text : steps.stream().map(Object::toString).collect(joining("."));
  }
}
