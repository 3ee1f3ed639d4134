package io.millrace.compiler.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Maps the children of a tree. Most rewrites change none, and then nothing is built again. */
@SuppressWarnings("ReferenceEquality")
final class Parts {
  private Parts() {}

  /** Null if each part is its own image. */
  static <T> @Nullable List<T> changed(List<T> parts, UnaryOperator<T> change) {
    List<T> images = new ArrayList<>(parts.size());
    boolean isChanged = false;
    for (T part : parts) {
      T image = change.apply(part);
      images.add(image);
      isChanged |= image != part;
    }
    return isChanged ? List.copyOf(images) : null;
  }
}
