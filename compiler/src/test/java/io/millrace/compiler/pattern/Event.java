package io.millrace.compiler.pattern;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An input row. Its {@code bit} is its own, so a sum of bits names a set of rows. */
record Event(int second, int bit, int k, @Nullable Integer v, @Nullable Integer w) {
  static final long SECOND = 1_000_000_000;
  static final String STREAM =
      "CREATE STREAM s (ts TIMESTAMP, bit INT, k INT, v INT, w INT) TIME BY ts LATENESS %d SECONDS;";

  long time() {
    return second * SECOND;
  }

  @Nullable Double get(String column) {
    return fields().get(column) instanceof Integer value ? Double.valueOf(value) : null;
  }

  Map<String, @Nullable Object> fields() {
    Map<String, @Nullable Object> fields = new HashMap<>();
    fields.put("ts", Instant.ofEpochSecond(second));
    fields.put("bit", bit);
    fields.put("k", k);
    fields.put("v", v);
    fields.put("w", w);
    return fields;
  }

  @Override
  public String toString() {
    return second + ", " + bit + ", " + k + ", " + v + ", " + w;
  }
}
