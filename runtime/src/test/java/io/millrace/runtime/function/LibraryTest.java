package io.millrace.runtime.function;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.runtime.function.aggregate.AggregateLibrary;
import io.millrace.runtime.function.scalar.ScalarLibrary;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class LibraryTest {
  @Test
  void everyNameIsDocumented() {
    Map<String, String> docs = new TreeMap<>();
    for (Method method :
        methods(Stream.concat(ScalarLibrary.CLASSES.stream(), AggregateLibrary.CLASSES.stream()))) {
      ScalarFunction scalar = method.getAnnotation(ScalarFunction.class);
      AggregateFunction aggregate = method.getAnnotation(AggregateFunction.class);
      if (scalar != null) {
        Stream.of(scalar.value()).forEach(name -> docs.merge(name, scalar.doc(), String::concat));
      } else if (aggregate != null) {
        Stream.of(aggregate.value())
            .forEach(name -> docs.merge(name, aggregate.doc(), String::concat));
      }
    }
    assertThat(docs).isNotEmpty().allSatisfy((name, doc) -> assertThat(doc).as(name).endsWith("."));
  }

  @Test
  void everyAggregateHasAnAccumulatorThatRemoves() {
    Stream<Class<?>> removing =
        AggregateLibrary.CLASSES.stream()
            .filter(type ->
                Stream.of(type.getDeclaredMethods()).anyMatch(m -> m.getName().equals("remove")));
    assertThat(aggregates(removing)).isEqualTo(aggregates(AggregateLibrary.CLASSES.stream()));
  }

  @Test
  void reflectionNeedsNoOtherLibrary() throws Exception {
    URL[] path =
        Stream.of(Sized.class, Nullable.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .toArray(URL[]::new);
    try (URLClassLoader bare = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
      for (Class<?> library : List.of(ScalarLibrary.class, AggregateLibrary.class)) {
        for (Object listed :
            (List<?>) bare.loadClass(library.getName()).getField("CLASSES").get(null)) {
          Class<?> type = Class.forName(((Class<?>) listed).getName(), true, bare);
          assertThat(type.getMethods()).anyMatch(method -> method.getAnnotations().length > 0);
        }
      }
    }
  }

  private static Set<String> aggregates(Stream<Class<?>> classes) {
    return methods(classes).stream()
        .map(method -> method.getAnnotation(AggregateFunction.class))
        .filter(Objects::nonNull)
        .flatMap(function -> Stream.of(function.value()))
        .collect(Collectors.toSet());
  }

  private static List<Method> methods(Stream<Class<?>> classes) {
    return classes.flatMap(type -> Stream.of(type.getDeclaredMethods())).toList();
  }
}
