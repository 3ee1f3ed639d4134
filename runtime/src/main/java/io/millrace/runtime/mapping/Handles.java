package io.millrace.runtime.mapping;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Finds the methods that accessors are put together from. */
final class Handles {
  private Handles() {}

  /** The one method of that name. */
  static MethodHandle find(MethodHandles.Lookup lookup, Class<?> owner, String name) {
    Method method =
        Arrays.stream(owner.getDeclaredMethods())
            .filter(candidate -> candidate.getName().equals(name))
            .findAny()
            .orElseThrow();
    try {
      return lookup.unreflect(method);
    } catch (IllegalAccessException e) {
      throw new LinkageError(name, e);
    }
  }

  /** For what a handle threw, which is checked only if a user's method cheats. */
  static RuntimeException rethrow(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException unchecked
        ? unchecked
        : new IllegalStateException(thrown);
  }
}
