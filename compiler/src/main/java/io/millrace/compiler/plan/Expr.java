package io.millrace.compiler.plan;

import io.millrace.api.Type;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.text.Printable;
import io.millrace.runtime.text.Texts;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A scalar expression. The operands of an operator have been given one type. */
public sealed interface Expr
    permits Expr.Constant,
        Expr.Ref,
        Expr.Parameter,
        Expr.Blank,
        Expr.Untyped,
        Expr.Let,
        Call,
        Form {
  Type type();

  boolean nullable();

  default List<Expr> operands() {
    return List.of();
  }

  default Expr withOperands(List<Expr> operands) {
    return this;
  }

  /** Whether it can fail on some row. Such an expression must see exactly the rows that it did. */
  default boolean canFail() {
    return operands().stream().anyMatch(Expr::canFail);
  }

  default boolean contains(Predicate<Expr> test) {
    return test.test(this) || operands().stream().anyMatch(operand -> operand.contains(test));
  }

  /** The columns that it reads. */
  default Set<Symbol> symbols() {
    Set<Symbol> symbols = new LinkedHashSet<>();
    addSymbols(symbols);
    return symbols;
  }

  default void addSymbols(Set<Symbol> symbols) {
    operands().forEach(operand -> operand.addSymbols(symbols));
  }

  /** Replaces each outermost part that the map has. */
  default Expr replace(Map<Expr, Expr> replacements) {
    Expr replacement = replacements.isEmpty() ? this : replacements.get(this);
    return replacement != null
        ? replacement
        : mapOperands(operand -> operand.replace(replacements));
  }

  default Expr substitute(Map<Symbol, Expr> values) {
    return this instanceof Ref ref
        ? values.getOrDefault(ref.symbol(), this)
        : mapOperands(operand -> operand.substitute(values));
  }

  default Expr mapOperands(UnaryOperator<Expr> change) {
    List<Expr> changed = Parts.changed(operands(), change);
    return changed == null ? this : withOperands(changed);
  }

  /** Whether its value depends on when it is evaluated. */
  default boolean isVolatile() {
    return contains(part -> part.equals(Form.NOW) || part.equals(Form.SEQUENCE));
  }

  /** Whether it costs nothing to evaluate twice. */
  default boolean isTrivial() {
    return this instanceof Ref || this instanceof Constant || this instanceof Parameter;
  }

  default String shortText() {
    return Printable.shorten(toString(), 120);
  }

  /** The value is a boxed carrier. */
  record Constant(Type type, @Nullable Object value) implements Expr {
    public static final Constant TRUE = new Constant(Type.BOOLEAN, true);
    public static final Constant FALSE = new Constant(Type.BOOLEAN, false);

    public static Constant of(long value) {
      return new Constant(Type.BIGINT, value);
    }

    public static Constant nullOf(Type type) {
      return new Constant(type, null);
    }

    @Override
    public boolean nullable() {
      return value == null;
    }

    @Override
    public String toString() {
      if (value == null) {
        return "NULL";
      }
      String text = Texts.format(type, value);
      return type.equals(Type.VARCHAR) ? "'" + text.replace("'", "''") + "'" : text;
    }
  }

  record Ref(Symbol symbol) implements Expr {
    @Override
    public Type type() {
      return symbol.type();
    }

    @Override
    public boolean nullable() {
      return symbol.nullable();
    }

    @Override
    public void addSymbols(Set<Symbol> symbols) {
      symbols.add(symbol);
    }

    @Override
    public String toString() {
      return symbol.name();
    }
  }

  record Parameter(QueryDefinition.Parameter definition) implements Expr {
    @Override
    public Type type() {
      return definition.type();
    }

    @Override
    public boolean nullable() {
      return false;
    }

    @Override
    public String toString() {
      return ":" + definition.name();
    }
  }

  /** Stands in a template for one of each query's constants. */
  record Blank(Type type, int index) implements Expr {
    @Override
    public boolean nullable() {
      return false;
    }

    @Override
    public String toString() {
      return "?";
    }
  }

  /** NULL, or a parameter, before its place has given it a type. No plan holds one. */
  record Untyped(@Nullable String parameter) implements Expr {
    @Override
    public Type type() {
      return Type.VARCHAR;
    }

    @Override
    public boolean nullable() {
      return parameter == null;
    }
  }

  /** Evaluates the value once, for a body that uses it as the symbol. */
  record Let(Symbol symbol, Expr value, Expr body) implements Expr {
    @Override
    public Type type() {
      return body.type();
    }

    @Override
    public boolean nullable() {
      return body.nullable();
    }

    @Override
    public List<Expr> operands() {
      return List.of(value, body);
    }

    @Override
    public Expr withOperands(List<Expr> operands) {
      return new Let(symbol, operands.get(0), operands.get(1));
    }

    @Override
    public void addSymbols(Set<Symbol> symbols) {
      Expr.super.addSymbols(symbols);
      symbols.remove(symbol);
    }

    @Override
    public String toString() {
      return body.toString();
    }
  }
}
