package io.millrace.compiler.function;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.api.Column;
import io.millrace.api.Type;
import io.millrace.api.Type.Kind;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Form;
import io.millrace.runtime.function.Casts;
import io.millrace.runtime.program.QueryDefinition;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The conversions that need no CAST: those that widen, and those of literal text. */
public record Coercions(String zone) {
  /** The cost of a conversion that there is not. */
  public static final int NONE = 1 << 20;

  private static final List<Kind> NUMBERS =
      List.of(Kind.INT, Kind.BIGINT, Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE);
  private static final int TEXT_COST = 10;
  private static final int INT_DIGITS = 10;
  private static final int BIGINT_DIGITS = 19;

  public static boolean isNumber(Type type) {
    return NUMBERS.contains(type.kind());
  }

  private static int widening(Type from, Type to) {
    return NUMBERS.indexOf(to.kind()) - NUMBERS.indexOf(from.kind());
  }

  /** Whether its place decides its type. */
  public static boolean isFlexible(Expr value) {
    return value instanceof Expr.Untyped
        || (value instanceof Expr.Constant && value.type().equals(Type.VARCHAR));
  }

  /** How far a value has to be converted, or {@link #NONE}. */
  public static int cost(Expr value, Type to) {
    if (value instanceof Expr.Untyped || isEmptyCollection(value, to)) {
      return 0;
    } else if (isFlexible(value) && isSpelled(to)) {
      return TEXT_COST;
    } else if (to.equals(Type.FLOAT) && value instanceof Expr.Constant && isExact(value.type())) {
      return widening(value.type(), to);
    }
    return cost(value.type(), to);
  }

  private static boolean isEmptyCollection(Expr value, Type to) {
    return Form.is(value, Form.Op.CONSTRUCT)
        && value.operands().isEmpty()
        && value.type().kind() == to.kind();
  }

  private static boolean isSpelled(Type type) {
    return type.equals(Type.DATE) || type.equals(Type.TIMESTAMP) || type.equals(Type.INTERVAL);
  }

  private static boolean isExact(Type type) {
    return type.kind() == Kind.INT || type.kind() == Kind.BIGINT || type.kind() == Kind.DECIMAL;
  }

  private static int cost(Type from, Type to) {
    if (from.kind() == to.kind() && from.members().size() == to.members().size()) {
      int members =
          IntStream.range(0, from.members().size())
              .map(i -> cost(from.member(i), to.member(i)))
              .max()
              .orElse(0);
      return from.equals(to) ? 0 : Math.min(NONE, members + 1);
    } else if (isNumber(from) && isNumber(to) && widening(from, to) > 0) {
      return to.equals(Type.FLOAT) ? NONE : widening(from, to);
    }
    return from.equals(Type.DATE) && to.equals(Type.TIMESTAMP) ? 1 : NONE;
  }

  /** The narrowest type that all the values can be converted to, or null. */
  public static @Nullable Type common(List<Expr> values) {
    List<Expr> firm =
        values.stream()
            .filter(value -> !isFlexible(value) && !isEmptyCollection(value, value.type()))
            .toList();
    if (firm.isEmpty()) {
      return values.stream()
          .filter(value -> !isFlexible(value))
          .findAny()
          .map(Expr::type)
          .orElse(Type.VARCHAR);
    }
    boolean hasDecimal = firm.stream().anyMatch(value -> value.type().kind() == Kind.DECIMAL);
    boolean hasFloat = firm.stream().anyMatch(value -> value.type().equals(Type.FLOAT));
    Type common = null;
    for (Expr value : firm) {
      Type type = hasDecimal ? requireNonNullElse(asDecimal(value), value.type()) : value.type();
      type = hasFloat && cost(value, Type.FLOAT) < NONE ? Type.FLOAT : type;
      common = common == null ? type : common(common, type);
      if (common == null) {
        return null;
      }
    }
    Type found = requireNonNull(common);
    return values.stream().allMatch(value -> cost(value, found) < NONE) ? found : null;
  }

  public static @Nullable Type common(Type left, Type right) {
    if (left.equals(right)) {
      return left;
    } else if (isExact(left)
        && isExact(right)
        && (left.kind() == Kind.DECIMAL || right.kind() == Kind.DECIMAL)) {
      Type first = asDecimal(left);
      Type second = asDecimal(right);
      int whole = Math.max(first.precision() - first.scale(), second.precision() - second.scale());
      return decimal(whole, Math.max(first.scale(), second.scale()));
    } else if (isNumber(left) && isNumber(right)) {
      return isExact(left) && isExact(right) ? Type.BIGINT : Type.DOUBLE;
    } else if (left.kind() == right.kind() && left.members().size() == right.members().size()) {
      List<Column> members = new ArrayList<>();
      for (Column member : left.members()) {
        Type type = common(member.type(), right.member(members.size()));
        if (type == null) {
          return null;
        }
        members.add(new Column(member.name(), type, member.nullable()));
      }
      return new Type(left.kind(), 0, 0, members);
    }
    return cost(left, right) < NONE ? right : cost(right, left) < NONE ? left : null;
  }

  /** Past 38 digits the scale is kept, and a value that then has no room is an error. */
  static Type decimal(int whole, int scale) {
    int kept = Math.min(scale, Type.MAX_PRECISION);
    return Type.decimal(Math.max(1, Math.min(Type.MAX_PRECISION, whole + kept)), kept);
  }

  /** The DECIMAL that holds an exact number; null for any other value. */
  static @Nullable Type asDecimal(Expr value) {
    if (!isExact(value.type())) {
      return null;
    }
    return value instanceof Expr.Constant constant
            && constant.value() != null
            && value.type().kind() != Kind.DECIMAL
        ? Type.decimal(BigDecimal.valueOf(((Number) constant.value()).longValue()).precision(), 0)
        : asDecimal(value.type());
  }

  private static Type asDecimal(Type type) {
    return type.kind() == Kind.DECIMAL
        ? type
        : Type.decimal(type.equals(Type.INT) ? INT_DIGITS : BIGINT_DIGITS, 0);
  }

  /**
   * Converts as CAST does. A constant is converted now, so bad literal text throws ValueException.
   */
  public Expr convert(Expr value, Type to) {
    if (value instanceof Expr.Untyped untyped) {
      String name = untyped.parameter();
      return name == null
          ? Expr.Constant.nullOf(to)
          : new Expr.Parameter(new QueryDefinition.Parameter(name, to, false, zone));
    } else if (value.type().equals(to)) {
      return value;
    } else if (isEmptyCollection(value, to)) {
      return new Form(Form.Op.CONSTRUCT, to, List.of());
    } else if (value instanceof Expr.Constant constant) {
      return new Expr.Constant(to, Casts.cast(constant.value(), value.type(), to, ZoneId.of(zone)));
    }
    return cast(value, to);
  }

  /** Converts when the query runs. */
  public Expr cast(Expr value, Type to) {
    return new Form(Form.Op.CAST, to, List.of(value, new Expr.Constant(Type.VARCHAR, zone)));
  }

  /** Gives a value that nothing has given a type the type VARCHAR. */
  public Expr settle(Expr value) {
    return convert(value, value.type());
  }
}
