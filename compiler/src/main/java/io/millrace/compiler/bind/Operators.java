package io.millrace.compiler.bind;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.millrace.api.Column;
import io.millrace.api.Type;
import io.millrace.compiler.function.Coercions;
import io.millrace.compiler.function.Library;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Form.Op;
import io.millrace.runtime.function.Casts;
import io.millrace.runtime.value.ValueException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Types the operators and conditionals, which are no plain calls. Mistakes throw ValueException.
 */
final class Operators {
  static final List<String> FUNCTIONS =
      List.of(
          "coalesce", "nvl", "ifnull", "nullif", "if", "greatest", "least", "now", "map", "row");

  /** A shorter IN list is compared value by value. */
  private static final int SMALLEST_SET = 5;

  private static final Expr UNKNOWN = Expr.Constant.nullOf(Type.BOOLEAN);

  private final Context context;
  private final Coercions coercions;

  Operators(Context context) {
    this.context = context;
    coercions = context.coercions;
  }

  /** Calls a built-in function. */
  static Expr call(String name, Coercions coercions, Expr... arguments) {
    return Library.scalar(name).orElseThrow().call(List.of(arguments), coercions);
  }

  /** Null if the name is none of these. */
  @Nullable Expr apply(String name, List<Expr> operands) {
    return switch (name) {
      case "and" -> Form.and(operands.stream().map(this::truth).toList());
      case "or" -> or(operands.stream().map(this::truth).toList());
      case "not" -> Form.not(truth(operands.get(0)));
      case "=", "<>", "<", "<=", ">", ">=" -> compare(name, operands.get(0), operands.get(1));
      case "is null", "is unknown" -> Form.isNull(coercions.settle(operands.get(0)));
      case "is true" -> Form.test(Op.SAME, truth(operands.get(0)), Expr.Constant.TRUE);
      case "is false" -> Form.test(Op.SAME, truth(operands.get(0)), Expr.Constant.FALSE);
      case "is distinct from" ->
          Form.not(new Form(Op.SAME, Type.BOOLEAN, unify("compare", operands)));
      case "between" -> between(operands.get(0), operands.get(1), operands.get(2));
      case "in" -> in(operands.get(0), operands.subList(1, operands.size()));
      case "coalesce", "nvl", "ifnull" -> choice(Op.COALESCE, name, operands);
      case "greatest" -> choice(Op.GREATEST, name, operands);
      case "least" -> choice(Op.LEAST, name, operands);
      case "nullif" -> nullIf(counted(name, 2, operands));
      case "if" -> cases(List.of(truth(counted(name, 3, operands).get(0))), operands.subList(1, 3));
      case "now" -> Form.NOW.withOperands(counted(name, 0, operands));
      case "array" -> array(operands);
      case "map" -> map(operands);
      case "row" -> row(operands);
      case "||", "concat", "concat_ws" -> concat(name, operands);
      default -> null;
    };
  }

  private static List<Expr> counted(String name, int count, List<Expr> operands) {
    if (operands.size() != count) {
      throw new ValueException(name + " takes " + count + " arguments, and has " + operands.size());
    }
    return operands;
  }

  Expr truth(Expr value) {
    if (Coercions.cost(value, Type.BOOLEAN) != 0) {
      throw new ValueException(
          "a condition must be BOOLEAN, and "
              + value.shortText()
              + " is "
              + value.type()
              + "; compare it with something");
    }
    return coercions.convert(value, Type.BOOLEAN);
  }

  static Expr or(List<Expr> operands) {
    return operands.size() == 1 ? operands.get(0) : new Form(Op.OR, Type.BOOLEAN, operands);
  }

  /** Gives the values one type. */
  List<Expr> unify(String verb, List<Expr> values) {
    Type type = Coercions.common(values);
    if (type == null) {
      String types =
          values.stream()
              .filter(value -> !(value instanceof Expr.Untyped))
              .map(value -> value.type().toString())
              .distinct()
              .collect(joining(" with "));
      throw new ValueException("cannot " + verb + " " + types + "; add a CAST");
    }
    return values.stream().map(value -> coercions.convert(value, type)).toList();
  }

  Expr compare(String operator, Expr left, Expr right) {
    if (isRow(left) && isRow(right) && left.operands().size() == right.operands().size()) {
      return compareRows(operator, left.operands(), right.operands());
    }
    List<Expr> sides = unify("compare", List.of(left, right));
    Expr first = sides.get(operator.startsWith(">") ? 1 : 0);
    Expr second = sides.get(operator.startsWith(">") ? 0 : 1);
    return switch (operator) {
      case "=" -> Form.test(Op.EQUAL, first, second);
      case "<>" -> Form.not(Form.test(Op.EQUAL, first, second));
      case "<", ">" -> Form.test(Op.LESS, first, second);
      default -> Form.test(Op.AT_MOST, first, second);
    };
  }

  static boolean isRow(Expr value) {
    return Form.is(value, Op.CONSTRUCT) && value.type().kind() == Type.Kind.ROW;
  }

  /** Rows that are spelled out compare field by field, so that a NULL makes the answer unknown. */
  private Expr compareRows(String operator, List<Expr> left, List<Expr> right) {
    if (operator.equals("<>")) {
      return Form.not(compareRows("=", left, right));
    }
    int last = left.size() - 1;
    Expr result = compare(operator, loosened(left.get(last)), loosened(right.get(last)));
    for (int i = last - 1; i >= 0; i--) {
      Expr first = loosened(left.get(i));
      Expr second = loosened(right.get(i));
      result = Form.and(List.of(compare("=", first, second), result));
      result =
          operator.equals("=")
              ? result
              : or(List.of(compare(operator.substring(0, 1), first, second), result));
    }
    return result;
  }

  /** A NULL that was made VARCHAR for want of a better type can take another. */
  static Expr loosened(Expr value) {
    return value.equals(Expr.Constant.nullOf(Type.VARCHAR)) ? new Expr.Untyped(null) : value;
  }

  private Expr between(Expr value, Expr low, Expr high) {
    return context.let(
        value, once -> Form.and(List.of(compare(">=", once, low), compare("<=", once, high))));
  }

  private Expr in(Expr value, List<Expr> list) {
    if (isRow(value)) {
      return or(list.stream().map(item -> compare("=", value, item)).toList());
    }
    List<Expr> all = unify("compare", Stream.concat(Stream.of(value), list.stream()).toList());
    List<Expr> items = all.subList(1, all.size());
    if (items.size() < SMALLEST_SET || !items.stream().allMatch(Expr.Constant.class::isInstance)) {
      return context.let(
          all.get(0), once -> or(items.stream().map(item -> compare("=", once, item)).toList()));
    }
    List<Object> values =
        items.stream()
            .map(item -> ((Expr.Constant) item).value())
            .filter(Objects::nonNull)
            .toList();
    Expr found =
        Form.test(Op.IN_SET, all.get(0), new Expr.Constant(Type.array(all.get(0).type()), values));
    return values.size() == items.size() ? found : or(List.of(found, UNKNOWN));
  }

  private Expr choice(Op op, String name, List<Expr> operands) {
    if (operands.isEmpty()) {
      throw new ValueException(name + " needs arguments");
    }
    List<Expr> values = unify("mix", operands);
    return new Form(op, values.get(0).type(), values);
  }

  private Expr nullIf(List<Expr> operands) {
    Expr value =
        Coercions.isFlexible(operands.get(0)) ? unify("compare", operands).get(0) : operands.get(0);
    return context.let(
        value,
        once ->
            Form.cases(
                compare("=", once, operands.get(1)), Expr.Constant.nullOf(once.type()), once));
  }

  /** The last result is the ELSE. */
  Expr cases(List<Expr> conditions, List<Expr> results) {
    List<Expr> values = unify("mix", results);
    List<Expr> operands = new ArrayList<>();
    for (int i = 0; i < conditions.size(); i++) {
      operands.add(conditions.get(i));
      operands.add(values.get(i));
    }
    operands.add(values.get(conditions.size()));
    return new Form(Op.CASE, values.get(0).type(), operands);
  }

  Expr cast(Expr value, Type type, boolean orNull) {
    if (Coercions.cost(value, type) > 0 && !Casts.exists(value.type(), type)) {
      throw new ValueException("there is no CAST from " + value.type() + " to " + type);
    }
    if (!orNull || value instanceof Expr.Untyped || value.type().equals(type)) {
      return coercions.convert(value, type);
    }
    return context.let(value, once -> new Form(Op.TRY, type, List.of(coercions.cast(once, type))));
  }

  private Expr array(List<Expr> operands) {
    List<Expr> elements = unify("mix", operands);
    return new Form(Op.CONSTRUCT, Type.array(typeOf(elements)), elements);
  }

  private static Type typeOf(List<Expr> unified) {
    return unified.isEmpty() ? Type.VARCHAR : unified.get(0).type();
  }

  private Expr map(List<Expr> operands) {
    if (operands.size() % 2 != 0) {
      throw new ValueException("map takes keys and values in turn");
    }
    IntFunction<List<Expr>> everyOther =
        first ->
            unify(
                "mix",
                IntStream.range(0, operands.size() / 2)
                    .mapToObj(i -> operands.get(2 * i + first))
                    .toList());
    List<Expr> keys = everyOther.apply(0);
    List<Expr> values = everyOther.apply(1);
    List<Expr> parts =
        IntStream.range(0, operands.size())
            .mapToObj(i -> (i % 2 == 0 ? keys : values).get(i / 2))
            .toList();
    return new Form(Op.CONSTRUCT, Type.map(typeOf(keys), typeOf(values)), parts);
  }

  /** A field that is a column keeps its name. */
  Expr row(List<Expr> operands) {
    if (operands.isEmpty()) {
      throw new ValueException("a ROW needs fields");
    }
    List<Expr> values = operands.stream().map(coercions::settle).toList();
    Set<String> taken = new HashSet<>();
    List<Column> fields = new ArrayList<>();
    for (Expr value : values) {
      boolean isNamed =
          value instanceof Expr.Ref
              && value.toString().matches("(?!f\\d+$)\\w+")
              && taken.add(value.toString());
      fields.add(Column.of(isNamed ? value.toString() : "f" + (fields.size() + 1), value.type()));
    }
    return new Form(Op.CONSTRUCT, Type.row(fields), values);
  }

  /** As in PostgreSQL, any value can be joined to text. */
  private Expr concat(String name, List<Expr> operands) {
    Set<Type.Kind> kinds = operands.stream().map(operand -> operand.type().kind()).collect(toSet());
    boolean isText =
        !name.equals("||")
            || (kinds.contains(Type.Kind.VARCHAR)
                && !kinds.contains(Type.Kind.ARRAY)
                && !kinds.contains(Type.Kind.VARBINARY));
    return call(
        name,
        coercions,
        operands.stream()
            .map(operand -> isText ? coercions.convert(operand, Type.VARCHAR) : operand)
            .toArray(Expr[]::new));
  }
}
