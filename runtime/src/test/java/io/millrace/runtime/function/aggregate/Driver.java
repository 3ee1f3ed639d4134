package io.millrace.runtime.function.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.Persistent;
import io.millrace.api.Type;
import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import io.millrace.runtime.function.Sized;
import io.millrace.runtime.value.References;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Calls any accumulator by the conventions of {@link Accumulator}, as generated code does. */
final class Driver {
  static final Type DECIMAL = Type.decimal(18, 2);

  private final Class<?> type;
  private final Accumulator layout;
  private final long[] words;
  private final Object[] refs;
  private Object object;
  private long count;

  Driver(Class<?> type) throws ReflectiveOperationException {
    this.type = type;
    layout = type.getAnnotation(Accumulator.class);
    words = new long[1 + layout.words()];
    refs = new Object[2 + layout.refs()];
    object = layout.words() + layout.refs() == 0 ? type.getConstructor().newInstance() : null;
  }

  static List<Method> methods(Class<?> type, String name) {
    return Stream.of(type.getDeclaredMethods()).filter(m -> m.getName().equals(name)).toList();
  }

  /** The parameters that follow the state. */
  List<Parameter> arguments(Method method) {
    return List.of(method.getParameters()).subList(state().size(), method.getParameterCount());
  }

  void add(Method add, List<Object> row) throws ReflectiveOperationException {
    call(add, row);
    count++;
  }

  void remove(Method add, List<Object> row) throws ReflectiveOperationException {
    call(type.getMethod("remove", add.getParameterTypes()), row);
    count--;
  }

  void merge(Driver later) throws ReflectiveOperationException {
    call(methods(type, "merge").get(0), object == null ? later.state() : List.of(later.object));
    count += later.count;
  }

  /** The result, or the class of the failure. */
  Object result(Method function) throws ReflectiveOperationException {
    if (count == 0 && !function.getAnnotation(AggregateFunction.class).takesEmpty()) {
      return null;
    }
    try {
      return call(
          function,
          arguments(function).stream()
              .<Object>map(p -> p.getType() == long.class ? count : DECIMAL)
              .toList());
    } catch (InvocationTargetException e) {
      assertThat(function.getAnnotation(AggregateFunction.class).neverFails()).isFalse();
      return e.getCause().getClass();
    }
  }

  void saveAndRestore() throws IOException {
    for (int i = 0; i < refs.length; i++) {
      refs[i] = copy(refs[i]);
    }
    object = copy(object);
    if (object != null) {
      assertThat(((Sized) object).estimatedBytes()).isPositive();
    }
  }

  static Object copy(Object value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    if (value instanceof Persistent object) {
      object.save(out);
    } else {
      References.write(out, value);
    }
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
    Object copy =
        value instanceof Persistent object ? restored(object.getClass(), in) : References.read(in);
    assertThat(in.available()).isZero();
    return copy;
  }

  private List<Object> state() {
    List<Object> state = new ArrayList<>();
    if (layout.words() > 0) {
      state.addAll(List.of(words, 1));
    }
    if (layout.refs() > 0) {
      state.addAll(List.of(refs, 2));
    }
    return state;
  }

  private Object call(Method method, List<Object> arguments) throws ReflectiveOperationException {
    List<Object> all = state();
    all.addAll(arguments);
    return method.invoke(object, all.toArray());
  }

  private static Persistent restored(Class<? extends Persistent> type, DataInputStream in)
      throws IOException {
    try {
      Persistent object = type.getConstructor().newInstance();
      object.restore(in);
      return object;
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }
}
