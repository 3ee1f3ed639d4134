package io.millrace.compiler.bytecode;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A local variable, or a field of the generated class. */
public final class Variable extends Term {
  /** Null for a local. A local that several methods share, after a split, is made a field. */
  @Nullable String fieldName;

  Variable(Class<?> type, @Nullable String fieldName) {
    super(type, List.of(), out -> {});
    this.fieldName = fieldName;
  }

  @Override
  void emit(Emitter out) {
    out.load(this);
  }
}
