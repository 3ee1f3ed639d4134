package io.millrace.compiler.function;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.api.Type;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The SQL types that a parameter takes. */
public sealed interface TypePattern {
  /** The type that stands for the pattern, once its variables have theirs; null for any DECIMAL. */
  @Nullable Type instantiate(Map<String, Type> variables);

  /** Notes a value for each variable that an argument binds. */
  default void collect(Expr argument, Map<String, List<Expr>> bound) {}

  record Exact(Type type) implements TypePattern {
    @Override
    public Type instantiate(Map<String, Type> variables) {
      return type;
    }

    @Override
    public String toString() {
      return type.toString();
    }
  }

  record AnyDecimal(boolean compactOnly) implements TypePattern {
    @Override
    public @Nullable Type instantiate(Map<String, Type> variables) {
      return null;
    }

    @Override
    public String toString() {
      return "DECIMAL";
    }
  }

  record Generic(String name, boolean wordOnly) implements TypePattern {
    @Override
    public Type instantiate(Map<String, Type> variables) {
      return variables.getOrDefault(name, Type.VARCHAR);
    }

    @Override
    public void collect(Expr argument, Map<String, List<Expr>> bound) {
      bound.computeIfAbsent(name, _ -> new ArrayList<>()).add(argument);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /** An ARRAY has one member, and a MAP two. */
  record Container(List<TypePattern> members) implements TypePattern {
    private Type.Kind kind() {
      return members.size() == 1 ? Type.Kind.ARRAY : Type.Kind.MAP;
    }

    @Override
    public Type instantiate(Map<String, Type> variables) {
      List<Type> types =
          members.stream().map(member -> requireNonNull(member.instantiate(variables))).toList();
      return types.size() == 1 ? Type.array(types.get(0)) : Type.map(types.get(0), types.get(1));
    }

    @Override
    public void collect(Expr argument, Map<String, List<Expr>> bound) {
      boolean isEmpty = Form.is(argument, Form.Op.CONSTRUCT) && argument.operands().isEmpty();
      for (int i = 0; i < members.size() && argument.type().kind() == kind() && !isEmpty; i++) {
        members.get(i).collect(new Symbol(-1, "", argument.type().member(i), true).ref(), bound);
      }
    }

    @Override
    public String toString() {
      return members.stream().map(TypePattern::toString).collect(joining(", ", kind() + "<", ">"));
    }
  }
}
