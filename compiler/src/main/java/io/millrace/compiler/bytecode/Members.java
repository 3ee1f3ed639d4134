package io.millrace.compiler.bytecode;

import static org.objectweb.asm.Type.getInternalName;
import static org.objectweb.asm.Type.getMethodDescriptor;
import static org.objectweb.asm.Type.getType;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;

/** Finds fields, methods and constructors by reflection, so that a wrong call fails at once. */
final class Members {
  private static final ClassValue<List<Method>> METHODS =
      new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
          // A method that is inherited from a class that is not public shows only as a bridge.
          return Stream.of(type.getMethods())
              .sorted(Comparator.comparing(Method::isBridge))
              .toList();
        }
      };

  private Members() {}

  static Term field(Term owner, String name) {
    try {
      Class<?> type = owner.type().getField(name).getType();
      return new Term(
          type, List.of(owner), out -> out.getField(getType(owner.type()), name, getType(type)));
    } catch (NoSuchFieldException e) {
      throw new IllegalArgumentException(e);
    }
  }

  static Method method(Class<?> owner, String name, List<Term> arguments) {
    return fitting(
        METHODS.get(owner).stream().filter(m -> m.getName().equals(name)),
        arguments,
        owner.getName() + "." + name);
  }

  static Constructor<?> constructor(Class<?> owner, List<Term> arguments) {
    return fitting(Stream.of(owner.getDeclaredConstructors()), arguments, owner.getName());
  }

  private static <T extends Executable> T fitting(
      Stream<T> candidates, List<Term> arguments, String name) {
    return candidates
        .filter(candidate -> takes(candidate.getParameterTypes(), arguments))
        .findFirst()
        .orElseThrow(() ->
            new IllegalArgumentException(
                name + " takes no " + arguments.stream().map(Term::type).toList()));
  }

  private static boolean takes(Class<?>[] parameters, List<Term> arguments) {
    return parameters.length == arguments.size()
        && IntStream.range(0, parameters.length)
            .allMatch(i -> parameters[i].isAssignableFrom(arguments.get(i).type()));
  }

  static Term call(Method method, List<Term> arguments) {
    boolean isStatic = Modifier.isStatic(method.getModifiers());
    Class<?> owner = isStatic ? method.getDeclaringClass() : arguments.get(0).type();
    int opcode =
        isStatic
            ? Opcodes.INVOKESTATIC
            : owner.isInterface() ? Opcodes.INVOKEINTERFACE : Opcodes.INVOKEVIRTUAL;
    return new Term(
        method.getReturnType(),
        arguments,
        Term.INSTRUCTION_BYTES + 1,
        out ->
            out.visitMethodInsn(
                opcode,
                getInternalName(owner),
                method.getName(),
                getMethodDescriptor(method),
                owner.isInterface()));
  }

  /** Makes an object of a class that has the same constructor as the type that it is seen as. */
  static Term construct(
      org.objectweb.asm.Type made,
      Class<?> seenAs,
      Constructor<?> constructor,
      List<Term> arguments) {
    Term blank =
        new Term(
            seenAs,
            List.of(),
            out -> {
              out.newInstance(made);
              out.dup();
            });
    return new Term(
        seenAs,
        Stream.concat(Stream.of(blank), arguments.stream()).toList(),
        out ->
            out.invokeConstructor(made, org.objectweb.asm.commons.Method.getMethod(constructor)));
  }
}
