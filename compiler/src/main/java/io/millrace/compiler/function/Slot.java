package io.millrace.compiler.function;

import static java.lang.invoke.MethodType.methodType;

import io.millrace.api.Type;
import io.millrace.compiler.plan.Routine.Mode;
import io.millrace.compiler.plan.Routine.Passing;
import io.millrace.runtime.function.Prepared;
import io.millrace.runtime.function.SqlType;
import io.millrace.runtime.mapping.JavaTypes;
import io.millrace.runtime.value.Carrier;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedTypeVariable;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A parameter or a result of a Java method, as SQL sees it. */
public record Slot(TypePattern pattern, Passing passing) {
  private static final TypePattern UNUSED = new TypePattern.Exact(Type.VARCHAR);

  static final Slot COUNT = new Slot(UNUSED, new Passing(Mode.COUNT, long.class, false));

  /**
   * Throws IllegalArgumentException on a type that SQL does not have.
   *
   * @param isUsers whether collections hold Java values, and not carriers
   */
  static Slot of(AnnotatedType java, boolean isUsers) {
    Class<?> raw = JavaTypes.erase(java);
    boolean isBox = methodType(raw).hasWrappers();
    boolean takesNull = isBox || java.isAnnotationPresent(Nullable.class);
    if (!isUsers && (raw == ZoneId.class || raw == Type.class)) {
      return new Slot(UNUSED, new Passing(raw == Type.class ? Mode.TYPE : Mode.ZONE, raw, false));
    } else if (raw.isAnnotationPresent(Prepared.class)) {
      return new Slot(UNUSED, new Passing(Mode.PREPARED, raw, false));
    } else if (raw == BigDecimal.class) {
      return new Slot(
          new TypePattern.AnyDecimal(false), new Passing(Mode.BIG_DECIMAL, raw, takesNull));
    }
    TypePattern pattern = isUsers ? new TypePattern.Exact(JavaTypes.of(java)) : pattern(java);
    Mode mode;
    if (isUsers
        && raw != String.class
        && Carrier.ofJava(methodType(raw).unwrap().returnType()) == Carrier.REFERENCE) {
      mode = Mode.JAVA;
    } else if (pattern instanceof TypePattern.Generic generic) {
      mode = generic.wordOnly() ? Mode.KEY : Mode.BOXED;
    } else {
      mode = isBox ? Mode.BOXED : Mode.CARRIER;
    }
    return new Slot(pattern, new Passing(mode, raw, takesNull));
  }

  /** Nothing says whether a user's method returns null. */
  static Slot ofResult(AnnotatedType java, boolean isUsers) {
    Slot slot = of(java, isUsers);
    Passing passing = slot.passing();
    boolean mayBeNull = passing.takesNull() || (isUsers && !passing.javaType().isPrimitive());
    return new Slot(slot.pattern(), new Passing(passing.mode(), passing.javaType(), mayBeNull));
  }

  private static TypePattern pattern(AnnotatedType java) {
    SqlType declared = java.getAnnotation(SqlType.class);
    if (declared != null) {
      String name = declared.value();
      if (name.length() == 1) {
        return new TypePattern.Generic(name, true);
      }
      return name.equals("DECIMAL")
          ? new TypePattern.AnyDecimal(true)
          : new TypePattern.Exact(Type.simple(Type.Kind.valueOf(name)));
    } else if (java instanceof AnnotatedTypeVariable || java.getType() == Object.class) {
      return new TypePattern.Generic(java.getType().getTypeName(), false);
    }
    List<TypePattern> members = JavaTypes.members(java).stream().map(Slot::pattern).toList();
    return members.isEmpty()
        ? new TypePattern.Exact(JavaTypes.of(java))
        : new TypePattern.Container(members);
  }
}
