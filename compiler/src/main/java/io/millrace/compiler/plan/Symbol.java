package io.millrace.compiler.plan;

import io.millrace.api.Column;
import io.millrace.api.Type;
import org.jspecify.annotations.Nullable;

/** A column within a plan. The number tells it from others of its name. */
public record Symbol(int id, String name, Type type, boolean nullable) {
  public Column column() {
    return new Column(name, type, nullable);
  }

  public Expr ref() {
    return new Expr.Ref(this);
  }

  @Override
  public int hashCode() {
    return id;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Symbol symbol && id == symbol.id;
  }

  @Override
  public String toString() {
    return name;
  }
}
