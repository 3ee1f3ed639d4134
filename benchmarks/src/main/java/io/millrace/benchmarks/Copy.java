package io.millrace.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;

/** Millrace's classes anew, so that the JIT treats them on their own. */
class Copy extends ClassLoader {
  Copy() {
    super(Copy.class.getClassLoader());
  }

  /** Calls the only public constructor of its copy of a class. */
  final Object start(Class<?> type, Object... arguments) throws ReflectiveOperationException {
    Thread thread = Thread.currentThread();
    ClassLoader outer = thread.getContextClassLoader();
    thread.setContextClassLoader(this);
    try {
      return loadClass(type.getName()).getConstructors()[0].newInstance(arguments);
    } finally {
      thread.setContextClassLoader(outer);
    }
  }

  /** The bytes that it is to load for a class. */
  byte[] edit(String name, byte[] original) {
    return original;
  }

  @Override
  protected final synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    Class<?> loaded =
        name.startsWith("io.millrace.") ? findLoadedClass(name) : super.loadClass(name, resolve);
    if (loaded != null) {
      return loaded;
    }
    try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
      byte[] bytes = edit(name, requireNonNull(in, name).readAllBytes());
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }
}
