package io.millrace.connector.jdbc;

import io.millrace.api.Type;
import io.millrace.runtime.text.Texts;
import io.millrace.runtime.value.JavaValues;
import io.millrace.spi.Field;
import java.sql.Array;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Objects;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Values to and from a driver. The machine's time zone plays no part. */
final class Values {
  private Values() {}

  /** The Java value of a cell, from 1. A number is left as it came, so that it is never bent. */
  static @Nullable Object read(ResultSet rows, int column, Field field) throws SQLException {
    Type type = field.column().type();
    return switch (type.kind()) {
      case VARCHAR -> rows.getString(column);
      case VARBINARY -> rows.getBytes(column);
      case DATE -> rows.getObject(column, LocalDate.class);
      case TIMESTAMP -> {
        Timestamp time = rows.getTimestamp(column, calendar(field.zone()));
        yield time == null ? null : time.toInstant();
      }
      case BOOLEAN -> {
        boolean truth = rows.getBoolean(column);
        yield rows.wasNull() ? null : truth;
      }
      case INTERVAL -> {
        String text = rows.getString(column);
        yield text == null ? null : JavaValues.toJava(type, Texts.parse(type, text, field.zone()));
      }
      case ARRAY -> {
        Array array = rows.getArray(column);
        yield array == null ? null : array.getArray();
      }
      case INT, BIGINT, DECIMAL, FLOAT, DOUBLE, MAP, ROW -> rows.getObject(column);
    };
  }

  /**
   * Binds a Java value. What JDBC has no common type for goes as text, and nested values as JSON.
   *
   * @param target the column's type in the database, from {@link Types}
   */
  static void bind(
      PreparedStatement statement, int place, Type type, @Nullable Object value, int target)
      throws SQLException {
    if (value == null) {
      statement.setNull(place, target);
      return;
    }
    switch (type.kind()) {
      case TIMESTAMP -> {
        Instant time = (Instant) value;
        if (target == Types.TIMESTAMP_WITH_TIMEZONE) {
          statement.setObject(place, time.atOffset(ZoneOffset.UTC));
        } else {
          statement.setTimestamp(place, Timestamp.from(time), calendar(ZoneOffset.UTC));
        }
      }
      case VARCHAR, INTERVAL, ARRAY, MAP, ROW -> {
        String text = Texts.format(type, Objects.requireNonNull(JavaValues.toCarrier(type, value)));
        if (target == Types.OTHER) { // such as uuid, jsonb or interval
          statement.setObject(place, text, target);
        } else {
          statement.setString(place, text);
        }
      }
      default -> statement.setObject(place, value);
    }
  }

  private static Calendar calendar(ZoneId zone) {
    return new GregorianCalendar(TimeZone.getTimeZone(zone));
  }
}
