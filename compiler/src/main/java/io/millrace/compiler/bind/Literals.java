package io.millrace.compiler.bind;

import io.millrace.api.Type;
import io.millrace.compiler.plan.Expr;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.Spelling;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.text.Printable;
import io.millrace.runtime.text.Scalars;
import io.millrace.runtime.value.Decimals;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.TreeSet;

/** Gives literals their types and values. */
final class Literals {
  private Literals() {}

  static Expr of(Expression.Literal literal) {
    String text = literal.text();
    return switch (literal.kind()) {
      case NULL -> new Expr.Untyped(null);
      case BOOLEAN -> text.equalsIgnoreCase("true") ? Expr.Constant.TRUE : Expr.Constant.FALSE;
      case STRING -> new Expr.Constant(Type.VARCHAR, text);
      case BINARY -> binary(literal);
      case NUMBER -> ExpressionBinder.at(literal.span(), () -> number(text));
    };
  }

  /** As in PostgreSQL, a number with a point is exact. One with an exponent is a DOUBLE. */
  private static Expr number(String text) {
    BigDecimal value = Scalars.parseDecimal(text);
    int digits = Math.max(value.precision(), value.scale());
    if (text.contains("e") || text.contains("E") || digits > Type.MAX_PRECISION) {
      return new Expr.Constant(Type.DOUBLE, Scalars.parseDouble(text));
    }
    int bits = text.contains(".") ? Long.SIZE : value.unscaledValue().bitLength();
    if (bits < Integer.SIZE) {
      return new Expr.Constant(Type.INT, value.intValue());
    } else if (bits < Long.SIZE) {
      return Expr.Constant.of(value.longValue());
    }
    Type type = Type.decimal(digits, value.scale());
    return new Expr.Constant(type, Decimals.toCarrier(type, value));
  }

  private static Expr binary(Expression.Literal literal) {
    try {
      return new Expr.Constant(
          Type.VARBINARY,
          new String(
              HexFormat.of().parseHex(literal.text()),
              java.nio.charset.StandardCharsets.ISO_8859_1));
    } catch (IllegalArgumentException e) {
      throw new TextException(literal.span(), "X'...' takes pairs of hexadecimal digits");
    }
  }

  static String zone(Expression.Literal literal) {
    try {
      return ZoneId.of(literal.text()).getId();
    } catch (DateTimeException e) {
      String advice =
          Spelling.suggestion(literal.text(), new TreeSet<>(ZoneId.getAvailableZoneIds()));
      throw new TextException(
          literal.span(),
          "no time zone "
              + Printable.quote(literal.text())
              + (advice.isEmpty() ? "; name one such as 'Europe/Berlin' or '+02:00'" : advice));
    }
  }
}
