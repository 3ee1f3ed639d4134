package io.millrace.compiler.function;

import io.millrace.runtime.function.AggregateFunction;
import io.millrace.runtime.function.ScalarFunction;
import io.millrace.runtime.function.aggregate.AggregateLibrary;
import io.millrace.runtime.function.scalar.ScalarLibrary;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The built-in functions and aggregates, by name. A signature is read only when it is asked for.
 */
public final class Library {
  private static final Map<String, List<Method>> SCALARS = new TreeMap<>();

  /** Reading signatures is most of the cost of binding a call. */
  private static final Map<String, Overloads> READ = new ConcurrentHashMap<>();

  private Library() {}

  static {
    for (Class<?> owner : ScalarLibrary.CLASSES) {
      for (Method method : methods(owner)) {
        ScalarFunction declared = method.getAnnotation(ScalarFunction.class);
        index(SCALARS, declared == null ? new String[0] : declared.value(), method);
      }
    }
  }

  private static final class Aggregates {
    static final Map<String, List<Method>> RESULTS = new TreeMap<>();

    static {
      for (Class<?> state : AggregateLibrary.CLASSES) {
        for (Method method : methods(state)) {
          AggregateFunction declared = method.getAnnotation(AggregateFunction.class);
          index(RESULTS, declared == null ? new String[0] : declared.value(), method);
        }
      }
    }
  }

  private static void index(Map<String, List<Method>> index, String[] names, Method method) {
    for (String name : names) {
      index.computeIfAbsent(name, _ -> new ArrayList<>()).add(method);
    }
  }

  /** A class's public methods, in an order that is the same on every run. */
  static List<Method> methods(Class<?> owner) {
    return Stream.of(owner.getMethods())
        .filter(method -> method.getDeclaringClass() != Object.class && !method.isBridge())
        .sorted(
            Comparator.comparing(Method::getName)
                .thenComparing(
                    m -> Arrays.toString(m.getParameterTypes()), Comparator.reverseOrder()))
        .toList();
  }

  public static Set<String> scalarNames() {
    return Collections.unmodifiableSet(SCALARS.keySet());
  }

  public static Set<String> aggregateNames() {
    return Collections.unmodifiableSet(Aggregates.RESULTS.keySet());
  }

  /** Takes a name in lower case. */
  public static Optional<Overloads> scalar(String name) {
    return Optional.ofNullable(SCALARS.get(name))
        .map(methods -> READ.computeIfAbsent(name, _ -> overloads(name, methods)));
  }

  private static Overloads overloads(String name, List<Method> methods) {
    return new Overloads(
        name, methods.stream().map(method -> Signature.of(method, 0, false)).toList());
  }

  public static Optional<Accumulators> aggregate(String name) {
    return Optional.ofNullable(Aggregates.RESULTS.get(name))
        .map(results ->
            new Accumulators(
                name,
                results.stream()
                    .flatMap(result ->
                        Accumulators.offers(result.getDeclaringClass(), result, false).stream())
                    .toList()));
  }
}
