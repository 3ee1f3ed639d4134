package io.millrace.compiler.bind;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.api.Type;
import io.millrace.compiler.function.Accumulators;
import io.millrace.compiler.function.Coercions;
import io.millrace.compiler.function.Library;
import io.millrace.compiler.function.Overloads;
import io.millrace.compiler.function.UserCode;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Symbol;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.Statement;
import io.millrace.grammar.tree.TextException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds the calls of functions that a program declares, which hide built-in ones of their name. */
final class UserFunctions {
  private final Context context;

  UserFunctions(Context context) {
    this.context = context;
  }

  /** Finds the mistakes of a declaration, even if nothing calls it. */
  void check(Catalog.Entry entry) {
    if (entry.statement() instanceof Statement.CreateFunction function) {
      List<Expr> nulls = Collections.nCopies(function.parameters().size(), new Expr.Untyped(null));
      call(entry, function.span(), nulls);
    } else if (entry.statement() instanceof Statement.CreateJavaFunction function) {
      load(
          entry,
          function.span(),
          function.isAggregate() ? UserCode::aggregate : UserCode::function);
    }
  }

  /** The user's or else the built-in aggregate of this name; null if it is no aggregate. */
  @Nullable Accumulators aggregate(Name name) {
    Catalog.Entry entry = context.catalog.function(name.text());
    if (entry == null) {
      return Character.isLetter(name.text().charAt(0))
          ? Library.aggregate(name.lowerCase()).orElse(null)
          : null;
    }
    return entry.statement() instanceof Statement.CreateJavaFunction function
            && function.isAggregate()
        ? load(entry, name.span(), UserCode::aggregate)
        : null;
  }

  static List<String> builtIns() {
    return Stream.of(
            Library.scalarNames(),
            Library.aggregateNames(),
            Operators.FUNCTIONS,
            Analytics.FUNCTIONS)
        .flatMap(Collection::stream)
        .toList();
  }

  TextException unknown(Name name) {
    return context.catalog.unknown(name, true, builtIns());
  }

  private <T> T load(Catalog.Entry entry, Span use, BiFunction<String, String, T> loader) {
    Expression.Literal target = ((Statement.CreateJavaFunction) entry.statement()).target();
    try {
      return loader.apply(entry.name(), target.text());
    } catch (IllegalArgumentException e) {
      throw new TextException(
          entry.isImported() ? use : target.span(), String.valueOf(e.getMessage()));
    }
  }

  Expr call(Catalog.Entry entry, Span use, List<Expr> arguments) {
    if (!(entry.statement() instanceof Statement.CreateFunction function)) {
      return load(entry, use, UserCode::function).call(arguments, context.coercions);
    }
    List<Name> names =
        function.parameters().stream().map(parameter -> requireNonNull(parameter.name())).toList();
    List<Type> types =
        function.parameters().stream().map(parameter -> Types.of(parameter.type())).toList();
    Types.checkUnique(names);
    if (arguments.size() != types.size()
        || IntStream.range(0, types.size())
            .anyMatch(i -> Coercions.cost(arguments.get(i), types.get(i)) >= Coercions.NONE)) {
      throw Overloads.mismatch(
          entry.name(),
          arguments,
          List.of(types.stream().map(Type::toString).collect(joining(", "))));
    }
    List<Expr> values =
        IntStream.range(0, types.size())
            .mapToObj(i -> context.coercions.convert(arguments.get(i), types.get(i)))
            .toList();
    return withEach(
        values,
        List.of(),
        once -> context.expand(entry, use, inner -> body(function, names, once, inner)));
  }

  private Expr withEach(List<Expr> values, List<Expr> done, Function<List<Expr>, Expr> body) {
    return done.size() == values.size()
        ? body.apply(done)
        : context.let(
            values.get(done.size()),
            once -> withEach(values, Stream.concat(done.stream(), Stream.of(once)).toList(), body));
  }

  private static Expr body(
      Statement.CreateFunction function, List<Name> names, List<Expr> values, Context context) {
    List<Field> fields = new ArrayList<>();
    Map<Symbol, Expr> arguments = new HashMap<>();
    for (Expr value : values) {
      String name = names.get(fields.size()).text();
      Symbol symbol = value instanceof Expr.Ref ref ? ref.symbol() : context.standIn(value);
      fields.add(Field.of(name, symbol));
      arguments.put(symbol, value);
    }
    ExpressionBinder binder =
        new ExpressionBinder(
            context, new Scope(fields, null), ExpressionBinder.Clause.plain("a function"));
    Span span = function.body().span();
    Expr body = binder.bind(function.body());
    if (!binder.steps.isEmpty()) {
      throw new TextException(
          binder.steps.get(0).span(), "a function cannot have a subquery; use a view");
    }
    Type type = function.returns() == null ? body.type() : Types.of(function.returns());
    if (Coercions.cost(body, type) >= Coercions.NONE
        && !(Coercions.isNumber(type) && Coercions.isNumber(body.type()))) {
      throw new TextException(
          span, "this is " + body.type() + ", and the function returns " + type + "; add a CAST");
    }
    return ExpressionBinder.at(span, () -> context.coercions.convert(body, type))
        .substitute(arguments);
  }
}
