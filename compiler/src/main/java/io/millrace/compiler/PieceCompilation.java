package io.millrace.compiler;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Column;
import io.millrace.compiler.codegen.StageGenerator;
import io.millrace.compiler.codegen.StageGenerator.Generated;
import io.millrace.compiler.codegen.Stored;
import io.millrace.compiler.cut.PiecePlan;
import io.millrace.compiler.lower.PhysicalQuery;
import io.millrace.compiler.lower.Template;
import io.millrace.compiler.plan.Inbox;
import io.millrace.compiler.plan.Partial;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Scan;
import io.millrace.compiler.plan.Symbol;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.operator.Emit;
import io.millrace.runtime.program.Cuts;
import io.millrace.runtime.program.Piece;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.QueryDefinition.Delivery;
import io.millrace.runtime.program.StreamDefinition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Cuts a program's queries into pieces, and generates their stages. */
@SuppressWarnings("ReferenceEquality")
final class PieceCompilation {
  /**
   * As much of a compiled query as it takes to cut it later.
   *
   * @param whyWhole null unless it must not be cut, whatever its operators
   */
  record Source(
      QueryDefinition definition,
      Plan plan,
      List<Symbol> outputs,
      List<StreamDefinition> inputs,
      @Nullable String whyWhole) {

    static Source of(Compilation.Query query, boolean isHidden) {
      PhysicalQuery physical = query.physical();
      String why = null;
      if (isHidden) {
        why = "other queries read its rows in their order";
      } else if (physical.bound().emit() != Emit.FINAL) {
        why = "its early results follow the order in which the rows of all keys arrive";
      }
      return new Source(
          query.definition(),
          physical.plan(),
          physical.bound().outputs(),
          query.generated().inputs(),
          why);
    }

    /** Whether it takes each row of one stream by itself, so that any shard will do. */
    boolean isTrivial() {
      return whyWhole == null && !definition.needsOrder() && inputs.size() == 1;
    }
  }

  /**
   * A query's plan, in which no part occurs twice.
   *
   * @param parts as {@link Plan#all} gives them
   * @param operators the place of each of its stage's operators among them
   */
  private record Whole(List<Plan> parts, List<Integer> operators) {}

  private record Shared(String className, Generated generated, List<Integer> operators) {}

  private static final String CLASS_NAME = "io.millrace.generated.Piece";

  private final Map<Template, Shared> shared = new HashMap<>();
  private final Map<String, byte[]> classes = new HashMap<>();

  private PieceCompilation() {}

  /** Keeps the plans, and does nothing more until it is asked. */
  static Supplier<Cuts> later(Compilation compilation) {
    List<Source> sources =
        compilation.sources().stream().filter(source -> !source.isTrivial()).toList();
    return () -> Compilation.onDeepStack(() -> new PieceCompilation().cut(sources));
  }

  private Cuts cut(List<Source> sources) {
    List<Cuts.Cut> cuts =
        sources.stream()
            .map(source -> new Cuts.Cut(source.definition.name(), pieces(source)))
            .toList();
    return new Cuts(new Cuts.Index(cuts), classes);
  }

  /**
   * Two branches of a plan can be one object, and the query's outline then has one place for the
   * operators of both. A copy that shares nothing is generated to tell them apart.
   */
  private static Whole wholeOf(Source query) {
    List<Plan> parts = query.plan.all();
    Set<Plan> distinct = Collections.newSetFromMap(new IdentityHashMap<>());
    if (parts.stream().allMatch(distinct::add)) {
      return new Whole(parts, query.definition.plan().stateful());
    }
    Plan copy = unshared(query.plan);
    Template template =
        Template.of(
            copy,
            query.outputs,
            query.definition.columns(),
            Emit.FINAL,
            query.definition.delivery(),
            new ArrayList<>());
    return new Whole(
        copy.all(),
        Compilation.placesOfOperators(template, StageGenerator.generate(CLASS_NAME, template)));
  }

  private static Plan unshared(Plan plan) {
    return plan instanceof Scan scan
        ? new Scan(scan.source(), scan.outputs())
        : plan.withInputs(plan.inputs().stream().map(PieceCompilation::unshared).toList());
  }

  private List<Piece> pieces(Source query) {
    if (query.whyWhole != null) {
      return List.of(Piece.whole(query.definition, query.inputs, query.whyWhole));
    }
    Whole whole = wholeOf(query);
    List<PiecePlan> plans = PiecePlan.cut(whole.parts.get(0));
    String why = plans.get(0).whyInOnePlace();
    return why != null
        ? List.of(Piece.whole(query.definition, query.inputs, why))
        : plans.stream().map(plan -> piece(query, whole, plan, plans)).toList();
  }

  private Piece piece(Source query, Whole whole, PiecePlan piece, List<PiecePlan> all) {
    boolean isLast = piece == all.getLast();
    List<Symbol> outputs = isLast ? query.outputs : piece.plan().outputs();
    List<Column> columns = isLast ? query.definition.columns() : columnsOf(outputs);
    List<Plan> parts = piece.plan().all();
    Delivery delivery = deliveryOf(parts, query.definition);
    List<Object> constants = new ArrayList<>();
    Shared stage =
        shared.computeIfAbsent(
            Template.of(piece.plan(), outputs, columns, Emit.FINAL, delivery, constants),
            this::generate);
    constants.addAll(stage.generated.constants());
    List<Plan> operators = stage.operators.stream().map(parts::get).toList();
    List<Plan> wholeOperators = whole.operators.stream().map(whole.parts::get).toList();
    return new Piece(
        stage.className,
        stage.generated.inputs().stream()
            .map(source -> input(piece.input(source), all, operators))
            .toList(),
        columns,
        delivery,
        stage.generated.parameters().stream().map(query.definition.parameters()::indexOf).toList(),
        constants,
        IntStream.range(0, operators.size())
            .mapToObj(i ->
                part(
                    placeOfOperator(piece, operators, i, wholeOperators),
                    stage.generated.operators().get(i),
                    piece.carriersInto(operators.get(i))))
            .toList(),
        parts.stream()
            .map(part -> placesOf(piece.originalOf(part), whole.parts).findFirst().orElse(-1))
            .toList(),
        piece.whyInOnePlace());
  }

  private static List<Column> columnsOf(List<Symbol> symbols) {
    return symbols.stream().map(Symbol::column).toList();
  }

  /** Rows in any order go no further than the aggregation that takes them. */
  private static Delivery deliveryOf(List<Plan> parts, QueryDefinition query) {
    boolean readsTimedStream =
        parts.stream()
            .anyMatch(part ->
                part instanceof Scan scan
                    && !scan.source().isTimeless()
                    && !scan.source().fields().isEmpty());
    return query.delivery() == Delivery.AHEAD && !readsTimedStream
        ? Delivery.ORDERED
        : query.delivery();
  }

  private static Piece.Input input(
      PiecePlan.Input input, List<PiecePlan> all, List<Plan> operators) {
    List<Symbol> columns = input.scan().outputs();
    List<Integer> key =
        input.key() == null ? null : input.key().stream().map(columns::indexOf).toList();
    if (input.stream() != null) {
      return Piece.Input.of(input.stream(), key);
    }
    int inbox =
        IntStream.range(0, operators.size())
            .filter(
                i -> operators.get(i) instanceof Inbox found && found.input().equals(input.scan()))
            .findFirst()
            .orElseThrow();
    return new Piece.Input(
        null, all.indexOf(requireNonNull(input.producer())), inbox, columnsOf(columns), false, key);
  }

  /**
   * A part of a plan can have several operators, in a fixed order. The first phase of an
   * aggregation saves the same rows as the aggregation.
   */
  private static int placeOfOperator(
      PiecePlan piece, List<Plan> operators, int index, List<Plan> wholeOperators) {
    Plan original = piece.originalOf(operators.get(index));
    if (original instanceof Partial first) {
      return placesOf(first.whole(), wholeOperators).findFirst().orElseThrow();
    }
    long earlier = placesOf(operators.get(index), operators).filter(place -> place < index).count();
    return placesOf(original, wholeOperators).skip(earlier).findFirst().orElse(-1);
  }

  /**
   * An operator above the last that needs the key may have lost it, and any shard can hold its
   * rows.
   */
  private static Piece.Part part(int place, Stored stored, List<Set<Symbol>> carriers) {
    Role role = stored.rows.containsKey(Role.KEY) ? Role.KEY : Role.ROW;
    List<Stored.Field> fields = stored.rows.getOrDefault(role, List.of());
    List<Integer> key =
        carriers.stream()
            .map(part ->
                IntStream.range(0, fields.size())
                    .filter(i -> carries(fields.get(i), part))
                    .findFirst()
                    .orElse(-1))
            .toList();
    return key.isEmpty() || key.contains(-1)
        ? Piece.Part.keyless(place)
        : new Piece.Part(place, role, requireNonNull(stored.columns.get(role)), key);
  }

  /** A field of a join's key means a column of each side. */
  private static boolean carries(Stored.Field field, Set<?> carriers) {
    return field.meaning() instanceof List<?> sides
        ? carriers.containsAll(sides)
        : carriers.contains(field.meaning());
  }

  private static IntStream placesOf(@Nullable Plan part, List<Plan> parts) {
    return IntStream.range(0, parts.size()).filter(place -> parts.get(place) == part);
  }

  private Shared generate(Template template) {
    String className = CLASS_NAME + (shared.size() + 1);
    Generated generated = StageGenerator.generate(className, template);
    classes.putAll(generated.classes());
    return new Shared(className, generated, Compilation.placesOfOperators(template, generated));
  }
}
