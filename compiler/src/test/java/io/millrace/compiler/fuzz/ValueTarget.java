package io.millrace.compiler.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.api.Type;
import io.millrace.runtime.text.Texts;
import io.millrace.runtime.text.TimestampFormat;
import io.millrace.runtime.value.ValueException;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Any text is refused as a value of each type, or is written in a way that reads back the same. A
 * second line is a FORMAT for times.
 */
public final class ValueTarget {
  private static final ZoneId ZONE = ZoneId.of("America/Sao_Paulo");

  private static final List<Type> TYPES =
      List.of(
          Type.BOOLEAN,
          Type.INT,
          Type.BIGINT,
          Type.decimal(9, 2),
          Type.decimal(38, 10),
          Type.FLOAT,
          Type.DOUBLE,
          Type.VARBINARY,
          Type.DATE,
          Type.TIMESTAMP,
          Type.INTERVAL);

  private ValueTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    List<String> lines = List.of(new String(input, UTF_8).split("\n", 2));
    for (Type type : TYPES) {
      Object value = read(type, lines);
      if (value != null && !Texts.parse(type, Texts.format(type, value), ZONE).equals(value)) {
        throw new AssertionError(lines + " as " + type + " does not read back");
      }
    }
  }

  private static @Nullable Object read(Type type, List<String> lines) {
    try {
      return Texts.parse(
          type, lines.get(0), TimestampFormat.of(lines.subList(1, lines.size()), ZONE));
    } catch (ValueException refused) {
      return null;
    }
  }
}
