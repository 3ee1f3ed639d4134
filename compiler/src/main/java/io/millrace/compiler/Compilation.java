package io.millrace.compiler;

import io.millrace.api.CompileException;
import io.millrace.api.Diagnostic;
import io.millrace.api.Diagnostic.Severity;
import io.millrace.compiler.bind.BoundProgram;
import io.millrace.compiler.bind.BoundQuery;
import io.millrace.compiler.bind.Derivations;
import io.millrace.compiler.bytecode.ClassBuilder;
import io.millrace.compiler.codegen.StageGenerator;
import io.millrace.compiler.codegen.StageGenerator.Generated;
import io.millrace.compiler.lower.Guards;
import io.millrace.compiler.lower.PhysicalQuery;
import io.millrace.compiler.lower.Template;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.rewrite.Rewriter;
import io.millrace.compiler.state.StatePlanner;
import io.millrace.runtime.program.Compiler;
import io.millrace.runtime.program.Derivation;
import io.millrace.runtime.program.Guard;
import io.millrace.runtime.program.Manifest;
import io.millrace.runtime.program.PlanOutline;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.StreamDefinition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One text, taken through the stages. */
final class Compilation {
  /**
   * Each stage recurses as deep as an expression is long. The memory is touched only if it is used.
   */
  private static final long STACK_BYTES = 256L << 20;

  record Query(PhysicalQuery physical, Generated generated, QueryDefinition definition) {}

  /**
   * What the queries of one template have in common.
   *
   * @param operators the place of each stateful operator in {@link Plan#all}
   */
  private record Shared(
      String className, Generated generated, List<Guard> guards, List<Integer> operators) {}

  private final Map<Template, Shared> classes = new HashMap<>();

  private final StatePlanner states;

  final BoundProgram program;

  /** Those of the derivations come first. */
  final List<Query> queries = new ArrayList<>();

  final List<Diagnostic> diagnostics = new ArrayList<>();

  private Compilation(Compiler.Request request, boolean rewrites) {
    SourceText source = new SourceText(request.sourceName(), request.text());
    program = BoundProgram.of(request);
    states = new StatePlanner(program.derivations());
    program
        .errors()
        .forEach(error ->
            diagnostics.add(source.diagnostic(Severity.ERROR, error.span(), error.getMessage())));
    for (BoundQuery bound :
        Stream.concat(
                program.derivations().stream().map(Derivations.Bound::query),
                program.queries().stream())
            .toList()) {
      try {
        Plan logical =
            rewrites
                ? Rewriter.rewrite(bound.plan(), bound.outputs(), bound.symbols())
                : bound.plan();
        PhysicalQuery physical = PhysicalQuery.of(bound, logical);
        physical
            .warning()
            .ifPresent(warning ->
                diagnostics.add(source.diagnostic(Severity.WARNING, bound.span(), warning)));
        queries.add(generate(physical));
      } catch (ClassBuilder.TooLargeException | StackOverflowError e) {
        diagnostics.add(
            source.diagnostic(
                Severity.ERROR,
                bound.span(),
                "this query is too large to compile; split it into several"));
      }
    }
    diagnostics.sort(
        Comparator.comparingInt(Diagnostic::line).thenComparingInt(Diagnostic::column));
    if (diagnostics.stream().anyMatch(diagnostic -> diagnostic.severity() == Severity.ERROR)) {
      throw new CompileException(diagnostics);
    }
  }

  /** Throws CompileException if the text is wrong. */
  static <T> T run(Compiler.Request request, boolean rewrites, Function<Compilation, T> result) {
    return onDeepStack(() -> result.apply(new Compilation(request, rewrites)));
  }

  static <T> T onDeepStack(Supplier<T> work) {
    Executor deep = task -> new Thread(null, task, "millrace-compiler", STACK_BYTES).start();
    try {
      return CompletableFuture.supplyAsync(work, deep).join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  List<PieceCompilation.Source> sources() {
    int hidden = program.derivations().size();
    return IntStream.range(0, queries.size())
        .mapToObj(i -> PieceCompilation.Source.of(queries.get(i), i < hidden))
        .toList();
  }

  Manifest manifest() {
    List<QueryDefinition> all = queries.stream().map(Query::definition).toList();
    List<Derivation> derivations = new ArrayList<>();
    for (Derivations.Bound bound : program.derivations()) {
      derivations.add(
          new Derivation(
              bound.kind(),
              bound.stream().name(),
              bound.kind() != Derivation.Kind.TIME
                  ? all.get(derivations.size()).inOrder()
                  : all.get(derivations.size()),
              bound.shift()));
    }
    return new Manifest(
        program.streams(),
        all.subList(derivations.size(), all.size()),
        derivations,
        program.declarations(),
        List.copyOf(diagnostics));
  }

  private Query generate(PhysicalQuery physical) {
    BoundQuery bound = physical.bound();
    List<Object> constants = new ArrayList<>();
    Shared shared = classes.computeIfAbsent(Template.of(physical, constants), this::generate);
    Generated generated = shared.generated();
    constants.addAll(generated.constants());
    List<Plan> parts = physical.plan().all();
    QueryDefinition definition =
        new QueryDefinition(
            bound.name(),
            bound.columns(),
            bound.isChangelog(),
            generated.inputs().stream().map(StreamDefinition::name).toList(),
            physical.delivery(),
            bound.isRelation(),
            physical.detectsAbsence(),
            physical.hasTimeWindow(),
            bound.order(),
            generated.parameters(),
            constants,
            shared.guards(),
            shared.className(),
            states.plan(physical, generated, shared.operators().stream().map(parts::get).toList()),
            new PlanOutline(parts.stream().map(Explanation::step).toList(), shared.operators()),
            bound.into());
    return new Query(physical, generated, definition);
  }

  private Shared generate(Template template) {
    String className = "io.millrace.generated.Query" + (classes.size() + 1);
    Generated generated = StageGenerator.generate(className, template);
    return new Shared(
        className,
        generated,
        Guards.of(template.plan(), generated.parameters()),
        placesOfOperators(template, generated));
  }

  /** The place of each stateful operator in {@link Plan#all}. */
  static List<Integer> placesOfOperators(Template template, Generated generated) {
    IdentityHashMap<Plan, Integer> places = new IdentityHashMap<>();
    List<Plan> parts = template.plan().all();
    IntStream.range(0, parts.size()).forEach(place -> places.put(parts.get(place), place));
    return generated.operators().stream().map(operator -> places.get(operator.plan)).toList();
  }
}
