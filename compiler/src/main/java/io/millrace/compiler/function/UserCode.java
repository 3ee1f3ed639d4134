package io.millrace.compiler.function;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds users' Java functions and aggregates. Throws IllegalArgumentException with the cause. */
public final class UserCode {
  private UserCode() {}

  /** Takes {@code package.Class.method}. Leaves out overloads with types that SQL lacks. */
  public static Overloads function(String name, String target) {
    int dot = target.lastIndexOf('.');
    if (dot < 0) {
      throw new IllegalArgumentException(
          "name a class and its method, as in 'com.acme.Geo.distance'");
    }
    List<Method> methods =
        Library.methods(load(target.substring(0, dot))).stream()
            .filter(method -> method.getName().equals(target.substring(dot + 1)))
            .filter(method ->
                Modifier.isStatic(method.getModifiers()) && method.getReturnType() != void.class)
            .toList();
    if (methods.isEmpty()) {
      throw new IllegalArgumentException(target + " is no public static method with a result");
    }
    List<Signature> signatures = new ArrayList<>();
    List<IllegalArgumentException> unusable = new ArrayList<>();
    for (Method method : methods) {
      try {
        Slot.ofResult(method.getAnnotatedReturnType(), true);
        signatures.add(Signature.of(method, 0, true));
      } catch (IllegalArgumentException e) {
        unusable.add(e);
      }
    }
    if (signatures.isEmpty()) {
      throw unusable.get(0);
    }
    return new Overloads(name, signatures);
  }

  public static Accumulators aggregate(String name, String target) {
    Class<?> state = load(target);
    try {

      List<Accumulators.Offer> offers = Accumulators.offers(state, state.getMethod("result"), true);
      if (offers.isEmpty()
          || Stream.of(state.getConstructors()).noneMatch(each -> each.getParameterCount() == 0)
          || Modifier.isAbstract(state.getModifiers())) {
        throw new NoSuchMethodException("add");
      }
      offers.forEach(offer -> offer.result().result());
      return new Accumulators(name, offers);
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(
          target + " needs a public constructor without parameters, add(...) and result()", e);
    }
  }

  /** A nested class may be named with a dot, as Java source names it. */
  private static Class<?> load(String name) {
    for (String binary = name; ; binary = binary.replaceFirst("\\.([^.]*)$", "\\$$1")) {
      try {
        Class<?> found =
            Class.forName(binary, false, Thread.currentThread().getContextClassLoader());
        if (!Modifier.isPublic(found.getModifiers())) {
          throw new IllegalArgumentException("class " + name + " is not public");
        }
        return found;
      } catch (ClassNotFoundException e) {
        if (!binary.contains(".")) {
          throw new IllegalArgumentException("class " + name + " is not on the class path", e);
        }
      } catch (LinkageError e) {
        throw new IllegalArgumentException("class " + name + " cannot be loaded: " + e, e);
      }
    }
  }
}
