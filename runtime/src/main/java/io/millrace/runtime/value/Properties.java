package io.millrace.runtime.value;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The components of a record, or the getters of a bean. Names ignore case and underscores. */
public final class Properties {
  /** One property. The handle takes an Object and returns the property's own type. */
  public record Getter(String name, AnnotatedType type, MethodHandle handle) {}

  private static final Pattern BEAN_GETTER = Pattern.compile("(?:get|is)(\\p{Lu})(.*)");

  private static final ClassValue<Properties> OF_CLASS =
      new ClassValue<>() {
        @Override
        protected Properties computeValue(Class<?> type) {
          return new Properties(type);
        }
      };

  private final List<Getter> getters = new ArrayList<>();

  private Properties(Class<?> type) {
    if (type.isRecord()) {
      for (RecordComponent component : type.getRecordComponents()) {
        add(component.getName(), component.getAccessor());
      }
    } else if (!type.getName().startsWith("java.")) {
      Arrays.stream(type.getMethods())
          .filter(m -> m.getParameterCount() == 0 && m.getDeclaringClass() != Object.class)
          .filter(m -> !m.isBridge() && !Modifier.isStatic(m.getModifiers()))
          .sorted(Comparator.comparing(Method::getName))
          .forEach(this::addIfGetter);
    }
  }

  public static Properties of(Class<?> type) {
    return OF_CLASS.get(type);
  }

  private void addIfGetter(Method method) {
    Matcher name = BEAN_GETTER.matcher(method.getName());
    if (name.matches() && method.getReturnType() != void.class) {
      add(name.group(1).toLowerCase(Locale.ROOT) + name.group(2), method);
    }
  }

  private void add(String name, Method method) {
    try {
      method.trySetAccessible();
      MethodHandle handle = MethodHandles.lookup().unreflect(method);
      handle = handle.asType(handle.type().changeParameterType(0, Object.class));
      getters.add(new Getter(name, method.getAnnotatedReturnType(), handle));
    } catch (IllegalAccessException e) {
      throw new IllegalArgumentException("make " + method + " public, or open its package", e);
    }
  }

  public List<Getter> getters() {
    return Collections.unmodifiableList(getters);
  }

  public @Nullable Getter getter(String name) {
    for (Getter getter : getters) {
      if (sameName(getter.name(), name)) {
        return getter;
      }
    }
    return null;
  }

  public @Nullable Object get(Object owner, String name) {
    try {
      return requireNonNull(getter(name)).handle().invoke(owner);
    } catch (Throwable e) {
      throw new ValueException("reading " + name + " threw " + e);
    }
  }

  /** The value of the key that is that name, or else of one that is like it. */
  public static @Nullable Object get(Map<?, ?> map, String name) {
    Object exact = map.get(name);
    if (exact == null) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        if (entry.getKey() instanceof String key && sameName(key, name)) {
          return entry.getValue();
        }
      }
    }
    return exact;
  }

  public static boolean sameName(String left, String right) {
    return left.replace("_", "").equalsIgnoreCase(right.replace("_", ""));
  }
}
