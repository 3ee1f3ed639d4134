package io.millrace.runtime.text;

import static io.millrace.runtime.text.Printable.quote;

import io.millrace.api.Type;
import io.millrace.runtime.value.Binary;
import io.millrace.runtime.value.Decimals;
import io.millrace.runtime.value.ValueException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Base64;
import java.util.List;

/** Boxed carriers as text. What is written for a type that is not nested reads back the same. */
public final class Texts {
  private Texts() {}

  /**
   * Reads a value of a type that is not nested.
   *
   * @param zone the zone of a time that is written without one
   * @throws ValueException if the text does not fit the type exactly
   */
  public static Object parse(Type type, String text, ZoneId zone) {
    return parse(type, text, TimestampFormat.of(List.of(), zone));
  }

  /** Reads a value of a type that is not nested, with a format for a TIMESTAMP or a DATE. */
  public static Object parse(Type type, String text, TimestampFormat times) {
    return switch (type.kind()) {
      case BOOLEAN -> Scalars.parseBoolean(text);
      case INT -> Scalars.parseInt(text);
      case BIGINT -> Scalars.parseLong(text);
      case DECIMAL -> Decimals.toCarrier(type, Scalars.parseDecimal(text, type));
      case FLOAT -> Scalars.parseFloat(text);
      case DOUBLE -> Scalars.parseDouble(text);
      case VARCHAR -> text;
      case VARBINARY -> parseBase64(text);
      case DATE -> times.parseDate(text);
      case TIMESTAMP -> times.parse(text);
      case INTERVAL -> Intervals.parse(text);
      case ARRAY, MAP, ROW -> throw new ValueException("text cannot be read as " + type);
    };
  }

  /** Times and intervals are ISO 8601, VARBINARY is base64, and nested values are JSON. */
  public static String format(Type type, Object carrier) {
    return switch (type.kind()) {
      case BOOLEAN, INT, BIGINT, VARCHAR -> carrier.toString();
      case DECIMAL -> Decimals.fromCarrier(type, carrier).toPlainString();
      case FLOAT -> Scalars.format((float) carrier);
      case DOUBLE -> Scalars.format((double) carrier);
      case VARBINARY -> Base64.getEncoder().encodeToString(Binary.toBytes((String) carrier));
      case DATE -> LocalDate.ofEpochDay((long) carrier).toString();
      case TIMESTAMP -> TimestampFormat.format((long) carrier);
      case INTERVAL -> Intervals.format((long) carrier);
      case ARRAY, MAP, ROW -> JsonText.of(type, carrier);
    };
  }

  private static String parseBase64(String text) {
    try {
      return Binary.of(Base64.getDecoder().decode(text.strip()));
    } catch (IllegalArgumentException e) {
      throw new ValueException(quote(text) + " is not a VARBINARY; write it in base64");
    }
  }
}
