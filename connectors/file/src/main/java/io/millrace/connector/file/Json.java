package io.millrace.connector.file;

import io.millrace.runtime.text.Printable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** The dialect of JSON that is read, and the wording of its faults. */
final class Json {
  /** The most objects and arrays around a value. */
  static final int MAX_DEPTH = 200;

  static final String NOT_AN_OBJECT = "the record is not a JSON object";
  static final String MORE_THAN_ONE = "there is more on the line than one JSON object";

  private Json() {}

  /** Takes NaN and Infinity too, which Python and others write. */
  static JsonFactory newFactory() {
    return JsonFactory.builder()
        .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
        .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
        .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
        .build();
  }

  /** The parser's message, without its advice to programmers. */
  static String fault(JacksonException e) {
    String message = e.getOriginalMessage();
    if (e instanceof StreamConstraintsException) {
      return "the JSON is past a limit: " + message.replaceFirst(", from `.*`", "");
    }
    if (message.startsWith("Unexpected end-of-input")) {
      return "the JSON is cut short";
    }
    String cause =
        message.replaceFirst(
            "(?s)(: was expecting \\(JSON| \\(for \\w+ starting| \\(not recognized|: enable `"
                + "| \\(of type| for `|: expected a valid value).*",
            "");
    TokenStreamLocation place = e.getLocation();
    return "the JSON is malformed"
        + (place == null ? "" : " near character " + (place.getCharOffset() + 1))
        + (": " + Printable.shorten(cause, 160));
  }
}
