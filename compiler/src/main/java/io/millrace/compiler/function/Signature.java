package io.millrace.compiler.function;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.millrace.api.Type;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Routine;
import io.millrace.compiler.plan.Routine.Mode;
import io.millrace.runtime.function.DecimalResult;
import io.millrace.runtime.mapping.JavaTypes;
import io.millrace.runtime.value.Carrier;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A Java method as SQL sees it.
 *
 * @param parameters the method's, but for an accumulator's state; of a variadic one, the element
 */
public record Signature(Method method, List<Slot> parameters, boolean isUsers) {
  /** The types that a call's arguments must be given, and how far they are from them. */
  record Match(List<Type> types, Map<String, Type> variables, int cost) {}

  /** Leaves out so many parameters at the start. */
  static Signature of(Method method, int skipped, boolean isUsers) {
    AnnotatedType[] types = method.getAnnotatedParameterTypes();
    List<Slot> parameters = new ArrayList<>();
    for (int i = skipped; i < types.length; i++) {
      boolean repeats = method.isVarArgs() && i == types.length - 1;
      parameters.add(Slot.of(repeats ? JavaTypes.members(types[i]).get(0) : types[i], isUsers));
    }
    return new Signature(method, parameters, isUsers);
  }

  public List<Slot> arguments() {
    return parameters.stream().filter(slot -> slot.passing().isArgument()).toList();
  }

  public Slot result() {
    return Slot.ofResult(method.getAnnotatedReturnType(), isUsers);
  }

  @Nullable Match match(List<Expr> values) {
    List<Slot> slots = arguments();
    if (method.isVarArgs() ? values.size() < slots.size() - 1 : values.size() != slots.size()) {
      return null;
    }
    IntFunction<TypePattern> pattern = i -> slots.get(Math.min(i, slots.size() - 1)).pattern();
    Map<String, List<Expr>> bound = new HashMap<>();
    for (int i = 0; i < values.size(); i++) {
      pattern.apply(i).collect(values.get(i), bound);
    }
    Map<String, Type> variables = new HashMap<>();
    bound.forEach((name, uses) ->
        variables.put(name, requireNonNullElse(Coercions.common(uses), uses.get(0).type())));
    List<Type> types = new ArrayList<>();
    int cost = 0;
    for (int i = 0; i < values.size() && cost < Coercions.NONE; i++) {
      Type type = typeFor(pattern.apply(i), values.get(i), variables);
      types.add(type);
      cost += fits(pattern.apply(i), type) ? Coercions.cost(values.get(i), type) : Coercions.NONE;
    }
    return cost < Coercions.NONE ? new Match(types, variables, cost) : null;
  }

  private static Type typeFor(TypePattern pattern, Expr value, Map<String, Type> variables) {
    Type type = pattern.instantiate(variables);
    return type != null
        ? type
        : requireNonNullElse(Coercions.asDecimal(value), JavaTypes.BIG_DECIMAL);
  }

  private static boolean fits(TypePattern pattern, Type type) {
    boolean wordOnly =
        (pattern instanceof TypePattern.Generic generic && generic.wordOnly())
            || (pattern instanceof TypePattern.AnyDecimal decimal && decimal.compactOnly());
    return !wordOnly || Carrier.of(type) != Carrier.REFERENCE;
  }

  /** The method for a call whose arguments have matched. */
  Routine routine(String name, Match match, boolean canFail, String zone) {
    List<Routine.Passing> passings = parameters.stream().map(Slot::passing).toList();
    if (method.getReturnType() == void.class) {
      Routine.Passing nothing = new Routine.Passing(Mode.CARRIER, void.class, false);
      return new Routine(name, method, passings, nothing, Type.BOOLEAN, canFail, isUsers, zone);
    }
    Slot result = result();
    Type type = result.pattern().instantiate(match.variables());
    boolean rounds = type == null;
    if (type == null) {
      DecimalResult rule = method.getAnnotation(DecimalResult.class);
      type = rule == null ? JavaTypes.BIG_DECIMAL : DecimalRules.apply(rule.value(), match.types());
    }
    boolean mayOverflow = rounds && type.precision() == Type.MAX_PRECISION;
    return new Routine(
        name, method, passings, result.passing(), type, canFail || mayOverflow, isUsers, zone);
  }

  /** Its arguments in SQL, without parentheses. */
  @Override
  public String toString() {
    return arguments().stream().map(slot -> slot.pattern().toString()).collect(joining(", "))
        + (method.isVarArgs() ? "..." : "");
  }
}
