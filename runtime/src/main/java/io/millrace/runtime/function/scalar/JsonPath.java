package io.millrace.runtime.function.scalar;

import static io.millrace.runtime.text.Printable.quote;

import io.millrace.runtime.function.Prepared;
import io.millrace.runtime.value.ValueException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A path to one JSON value, such as {@code $.quotes[0]."last price"}. */
@Prepared
public final class JsonPath {
  /** An index, or a name in one of its four spellings. */
  private static final Pattern STEP =
      Pattern.compile(
          "\\[(-?\\d{1,9})]|\\.([^.\\[\"*?(]+)|\\.\"([^\"]*)\"|\\['([^']*)']|\\[\"([^\"]*)\"]");

  private final List<Object> steps = new ArrayList<>();

  public JsonPath(String path) {
    Matcher step = STEP.matcher(path);
    int at = 1;
    while (at < path.length() && step.region(at, path.length()).lookingAt()) {
      int spelling = IntStream.rangeClosed(1, 5).filter(i -> step.start(i) >= 0).sum();
      steps.add(spelling == 1 ? Integer.valueOf(step.group(1)) : step.group(spelling));
      at = step.end();
    }
    if (!path.startsWith("$") || at < path.length()) {
      throw new ValueException(
          quote(path) + " is not a path to one JSON value; write it like '$.quotes[0].price'");
    }
  }

  /** The String name of a member, or the Integer index of an element, at each level. */
  public List<Object> steps() {
    return Collections.unmodifiableList(steps);
  }
}
