package io.millrace.compiler;

import io.millrace.api.Diagnostic;
import io.millrace.api.Endpoint;
import io.millrace.grammar.Script;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.Statement;
import io.millrace.runtime.program.Compiler;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Judges what a text names outside the engine. Each method gives its objection, if it has one. */
public abstract class Censor {
  /** Judges a {@code FROM} clause, or an {@code INTO} clause. */
  protected abstract Optional<String> endpoint(Endpoint endpoint, boolean isOutput);

  /** Judges what follows {@code AS JAVA}: a class and its method, or an aggregate's class. */
  protected abstract Optional<String> java(String target, boolean isAggregate);

  /**
   * The objections to a text, each at its place. It is only parsed: compiling would load its
   * classes, and may call them to fold a constant.
   */
  public final List<Diagnostic> objections(Compiler.Request request) {
    SourceText source = new SourceText(request.sourceName(), request.text());
    List<Diagnostic> found = new ArrayList<>();
    for (Statement statement :
        Compilation.onDeepStack(() -> Script.parse(request.text())).statements()) {
      judge(statement)
          .ifPresent(
              no -> found.add(source.diagnostic(Diagnostic.Severity.ERROR, no.place, no.message)));
    }
    return found;
  }

  private record Objection(Span place, String message) {}

  /** It has no default, so that a new kind of statement cannot pass unjudged. */
  private Optional<Objection> judge(Statement statement) {
    return switch (statement) {
      case Statement.CreateInput input when input.from() != null -> judge(input.from(), false);
      case Statement.CreateQuery query when query.into() != null -> judge(query.into(), true);
      case Statement.CreateJavaFunction function ->
          java(function.target().text(), function.isAggregate())
              .map(message -> new Objection(function.target().span(), message));
      case Statement.CreateInput _,
          Statement.CreateQuery _,
          Statement.CreateView _,
          Statement.CreateFunction _,
          Statement.SetTimeZone _ ->
          Optional.empty();
    };
  }

  private Optional<Objection> judge(Statement.Address address, boolean isOutput) {
    return endpoint(
            new Endpoint(address.connector().lowerCase(), address.address(), address.options()),
            isOutput)
        .map(message -> new Objection(address.connector().span(), message));
  }
}
