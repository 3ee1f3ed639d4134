package io.millrace.compiler.bind;

import io.millrace.grammar.Script;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.Statement;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.operator.Emit;
import io.millrace.runtime.program.Compiler;
import io.millrace.runtime.program.Declaration;
import io.millrace.runtime.program.StreamDefinition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The meaning of a text.
 *
 * @param streams those that it declares, and those of the engine that it reads
 * @param narrowed the request, with only what the text uses of the engine
 * @param errors the first of each statement that is wrong
 */
public record BoundProgram(
    List<StreamDefinition> streams,
    List<BoundQuery> queries,
    List<Derivations.Bound> derivations,
    List<Declaration> declarations,
    Compiler.Request narrowed,
    List<TextException> errors) {

  /** Statements may come in any order. */
  public static BoundProgram of(Compiler.Request request) {
    Script script = Script.parse(request.text());
    Set<TextException> errors =
        new TreeSet<>(
            Comparator.comparingInt((TextException e) -> e.span().start())
                .thenComparing(TextException::getMessage));
    errors.addAll(script.errors());
    Catalog catalog = new Catalog(request, script, errors);
    int[] text = request.text().codePoints().toArray();
    List<BoundQuery> queries = new ArrayList<>();
    List<Declaration> declarations = new ArrayList<>();
    for (Catalog.Entry entry : catalog.declared()) {
      if (catalog.spending.isSpent()) {
        break;
      }
      try {
        check(entry, new Context(catalog), queries);
      } catch (TextException e) {
        errors.add(e);
      }
      Span span = entry.statement().span();
      if (!(entry.statement() instanceof Statement.CreateInput)) {
        String statement = new String(text, span.start(), span.end() - span.start());
        declarations.add(
            new Declaration(entry.name(), entry.isFunction(), statement, entry.zone()));
      }
    }
    return new BoundProgram(
        catalog.streams(),
        queries,
        catalog.derivations.all,
        declarations,
        catalog.narrowed(),
        List.copyOf(errors));
  }

  private static void check(Catalog.Entry entry, Context context, List<BoundQuery> queries) {
    Statement statement = entry.statement();
    Span span = statement.span();
    if (statement instanceof Statement.CreateInput) {
      context.catalog.stream(entry.name());
    } else if (entry.isFunction()) {
      new UserFunctions(context).check(entry);
    } else {
      Name early = statement instanceof Statement.CreateQuery query ? query.emit() : null;
      Emit emit = early == null ? Emit.FINAL : early.is("early") ? Emit.EARLY : Emit.ON_TIME;
      Relation relation = new QueryBinder(context).definition(entry, span, emit);
      if (statement instanceof Statement.CreateQuery query) {
        Span place = query.name() == null ? span : query.name().span();
        queries.add(
            BoundQuery.of(
                entry.name(),
                place,
                relation,
                emit,
                Inputs.endpoint(query.into()),
                context.symbols));
      }
    }
  }
}
