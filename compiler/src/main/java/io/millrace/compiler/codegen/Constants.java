package io.millrace.compiler.codegen;

import io.millrace.api.Type;
import io.millrace.compiler.bytecode.ClassBuilder;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.plan.Expr;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.value.Carrier;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The values that a stage is given when it starts. Each is fetched once, into a field. */
final class Constants {
  /** Longer text, and whatever is no literal in a class file, goes into the manifest. */
  private static final int LONGEST_LITERAL = 1000;

  final List<Object> values = new ArrayList<>();
  final List<QueryDefinition.Parameter> parameters = new ArrayList<>();

  private final ClassBuilder owner;

  /** The constants that fill a template's blanks come before {@link #values}. */
  private final int blanks;

  private final Map<Object, Term> fields = new HashMap<>();

  Constants(ClassBuilder owner, int blanks) {
    this.blanks = blanks;
    this.owner = owner;
  }

  Value of(Expr.Constant constant) {
    Object value = constant.value();
    if (value == null) {
      return Value.nullOf(constant.type());
    }
    Term carrier =
        switch (Carrier.of(constant.type())) {
          case BOOLEAN -> Term.of((boolean) (Boolean) value);
          case INT -> Term.of((int) (Integer) value);
          case LONG -> Term.of((long) (Long) value);
          case FLOAT -> Term.of((float) (Float) value);
          case DOUBLE -> Term.of((double) (Double) value);
          case REFERENCE ->
              value instanceof String text && text.length() <= LONGEST_LITERAL
                  ? Term.of(text)
                  : object(value, Object.class);
        };
    return Value.notNull(constant.type(), carrier);
  }

  Value of(Expr.Parameter parameter) {
    Supplier<Term> fetch =
        () -> {
          parameters.add(parameter.definition());
          return owner
              .self
              .invoke("parameter", Term.of(parameters.size() - 1))
              .unbox(Value.javaType(parameter.type()));
        };
    return Value.notNull(parameter.type(), field(parameter, fetch));
  }

  Value of(Expr.Blank blank) {
    Term fetch =
        owner.self.invoke("constant", Term.of(blank.index())).unbox(Value.javaType(blank.type()));
    return Value.notNull(blank.type(), field(blank, () -> fetch));
  }

  Term type(Type type) {
    return object(type, Type.class);
  }

  Term zone(String zone) {
    return field(ZoneId.of(zone), () -> Term.call(ZoneId.class, "of", Term.of(zone)));
  }

  private Term object(Object value, Class<?> type) {
    return field(
        value,
        () -> {
          values.add(value);
          return owner.self.invoke("constant", Term.of(blanks + values.size() - 1)).cast(type);
        });
  }

  private Term field(Object key, Supplier<Term> value) {
    return fields.computeIfAbsent(key, _ -> owner.field("constant", value.get()));
  }
}
