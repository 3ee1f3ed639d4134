package io.millrace.compiler.bind;

import static java.util.stream.Collectors.joining;

import io.millrace.api.Column;
import io.millrace.api.Type;
import io.millrace.compiler.function.Library;
import io.millrace.compiler.plan.Expr;
import io.millrace.grammar.Script;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.Statement;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.operator.Emit;
import io.millrace.runtime.program.Compiler;
import io.millrace.runtime.program.StreamDefinition;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/**
 * What a text declares, and the types of its terms, as far as its mistakes allow. For editors.
 *
 * @param sources its inputs, views and named queries
 */
public record Outline(List<Item> sources, List<Item> functions, Map<Span, Type> types) {
  /** A declaration, which has no columns if it is wrong. The kind is the word after CREATE. */
  public record Item(String kind, Name name, Span statement, List<Column> columns) {}

  /** The caller needs a deep stack. */
  public static Outline of(String text) {
    Compiler.Request request = Compiler.Request.of(text, Compiler.NO_FILE, Path.of(""));
    Catalog catalog = new Catalog(request, Script.parse(text), new HashSet<>());
    Outline outline = new Outline(new ArrayList<>(), new ArrayList<>(), new HashMap<>());
    catalog.onTerm =
        (span, value) -> {
          if (!(value instanceof Expr.Untyped)) {
            outline.types.put(span, value.type());
          }
        };
    for (Catalog.Entry entry : catalog.declared()) {
      Statement statement = entry.statement();
      List<Column> columns =
          catalog.spending.isSpent() ? List.of() : columns(entry, new Context(catalog));
      Name name = Catalog.nameOf(statement);
      if (name != null) {
        (entry.isFunction() ? outline.functions : outline.sources)
            .add(new Item(kindOf(statement), name, statement.span(), columns));
      }
    }
    return outline;
  }

  private static String kindOf(Statement statement) {
    if (statement instanceof Statement.CreateInput input) {
      return input.kind();
    } else if (statement instanceof Statement.CreateView) {
      return "VIEW";
    }
    return statement instanceof Statement.CreateQuery ? "QUERY" : "FUNCTION";
  }

  private static List<Column> columns(Catalog.Entry entry, Context context) {
    try {
      if (entry.isFunction()) {
        new UserFunctions(context).check(entry);
        return List.of();
      }
      StreamDefinition input =
          entry.statement() instanceof Statement.CreateInput
              ? context.catalog.stream(entry.name())
              : null;
      return input != null
          ? input.sentColumns()
          : new QueryBinder(context)
              .definition(entry, entry.statement().span(), Emit.FINAL).fields().stream()
                  .map(field ->
                      new Column(field.name(), field.symbol().type(), field.symbol().nullable()))
                  .toList();
    } catch (TextException e) {
      return List.of();
    }
  }

  /** The names of the built-in functions and aggregates, in lower case. */
  public static List<String> builtIns() {
    return UserFunctions.builtIns().stream()
        .filter(name -> Character.isLetter(name.charAt(0)))
        .distinct()
        .sorted()
        .toList();
  }

  /** A line for each way to call a built-in scalar function; empty for any other name. */
  public static String signatures(String name) {
    return Library.scalar(name).stream()
        .flatMap(overloads -> overloads.signatures().stream())
        .map(signature -> name + "(" + signature + ")")
        .distinct()
        .collect(joining("\n"));
  }
}
