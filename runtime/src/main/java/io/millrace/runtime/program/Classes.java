package io.millrace.runtime.program;

import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A program's generated classes. They have a class loader of their own, and unload with it. Equal
 * ones can stand in for each other, which spares the JVM from compiling the same code again.
 */
@SuppressWarnings("ReferenceEquality")
public final class Classes {
  private final Map<String, byte[]> bytes;
  private final ClassLoader users;
  private final ClassLoader loader;

  /** Takes the loader of users' functions. */
  Classes(Map<String, byte[]> bytes, ClassLoader users) {
    this.bytes = Collections.unmodifiableMap(new TreeMap<>(bytes));
    this.users = users;
    loader = new Loader();
  }

  private final class Loader extends ClassLoader {
    Loader() {
      super(users);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      byte[] code = bytes.get(name);
      if (code != null) {
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, code, 0, code.length);
      }
      return name.startsWith("io.millrace.runtime.") || name.startsWith("io.millrace.api.")
          ? Class.forName(name, false, Loader.class.getClassLoader())
          : super.loadClass(name, resolve);
    }
  }

  Map<String, byte[]> bytes() {
    return bytes;
  }

  Class<?> load(String name) throws ClassNotFoundException {
    return loader.loadClass(name);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Classes classes
        && users == classes.users
        && bytes.keySet().equals(classes.bytes.keySet())
        && bytes.keySet().stream()
            .allMatch(name -> Arrays.equals(bytes.get(name), classes.bytes.get(name)));
  }

  @Override
  public int hashCode() {
    return bytes.values().stream().mapToInt(Arrays::hashCode).sum();
  }
}
