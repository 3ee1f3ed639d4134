package io.millrace.runtime.mapping;

import io.millrace.runtime.row.Rows;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/**
 * A template, of which {@link ObjectReader} defines one hidden class for each handle. The JIT
 * inlines a handle only if it is a constant, as it is here.
 */
final class HandleReader implements RowReader {
  /** Takes the row and the object. */
  private static final MethodHandle COPY = classData();

  private static MethodHandle classData() {
    try {
      return MethodHandles.classData(
          MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, MethodHandle.class);
    } catch (IllegalAccessException e) {
      throw new LinkageError("HandleReader", e);
    }
  }

  @Override
  public void read(Object source, Rows into) {
    try {
      COPY.invokeExact(into, source);
    } catch (Throwable e) {
      throw Handles.rethrow(e);
    }
  }
}
