package io.millrace.server.core;

import io.javalin.http.BadRequestResponse;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** The JSON of the API itself. Rows are read and written as in files. */
public final class Json {
  public static final JsonMapper MAPPER =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .build();

  private Json() {}

  /** Throws what becomes a 400, with an example of what is right. */
  public static <T> T read(byte[] body, Class<T> type, String example) {
    try {
      T value = MAPPER.readValue(body, type);
      if (value != null) {
        return value;
      }
    } catch (JacksonException e) {
      // Its message is about Java's types, and the example says more.
    }
    throw unlike(example);
  }

  public static BadRequestResponse unlike(String example) {
    return new BadRequestResponse("the body must be JSON such as " + example);
  }

  public static String write(Object value) {
    return MAPPER.writeValueAsString(value);
  }
}
