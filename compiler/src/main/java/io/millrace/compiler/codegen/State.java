package io.millrace.compiler.codegen;

import io.millrace.compiler.function.Coercions;
import io.millrace.compiler.function.Library;
import io.millrace.compiler.plan.AggregateCall;
import io.millrace.compiler.plan.AggregateCall.Way;
import io.millrace.compiler.plan.Routine;
import io.millrace.compiler.plan.Symbol;
import io.millrace.runtime.function.aggregate.Count;
import io.millrace.runtime.function.aggregate.Sequence;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One accumulator within a group's row. Aggregates whose states are equal share it.
 *
 * @param required the arguments that can be NULL, and must not be
 * @param distinctOn empty unless the aggregate is DISTINCT
 * @param replays whether rows can leave and it cannot subtract: then it keeps the arguments, in
 *     order, and is run over them for each result
 */
record State(
    Class<?> type,
    int words,
    int refs,
    Routine add,
    @Nullable Method remove,
    @Nullable Method merge,
    List<Symbol> arguments,
    List<Symbol> required,
    @Nullable Symbol filter,
    List<Symbol> distinctOn,
    boolean replays) {

  private static final Way COUNT =
      Library.aggregate("count")
          .orElseThrow()
          .resolve(List.of(), new Coercions("UTC"))
          .ways()
          .get(0);

  static State of(AggregateCall call, boolean rowsLeave) {
    Way way = call.way();
    boolean replays = rowsLeave && way.remove() == null;
    int taken = (int) way.add().parameters().stream().filter(Routine.Passing::isArgument).count();
    List<Symbol> required =
        IntStream.range(0, taken)
            .filter(i -> !way.add().argument(i).takesNull())
            .mapToObj(call.arguments()::get)
            .filter(Symbol::nullable)
            .toList();
    return of(
        way.state() == Count.class ? COUNT : way,
        replays ? call.arguments() : call.arguments().subList(0, taken),
        required,
        call.filter(),
        call.distinct() ? call.arguments() : List.of(),
        replays);
  }

  private static State of(
      Way way,
      List<Symbol> arguments,
      List<Symbol> required,
      @Nullable Symbol filter,
      List<Symbol> distinctOn,
      boolean replays) {
    int refs = way.isPacked() ? way.refs() : 1;
    return new State(
        way.state(),
        way.words(),
        refs,
        way.add(),
        way.remove(),
        way.merge(),
        arguments,
        required,
        filter,
        distinctOn,
        replays);
  }

  /** The number of the rows that this state takes. */
  State count() {
    return of(COUNT, List.of(), required, filter, distinctOn, false);
  }

  boolean isPacked() {
    return Modifier.isStatic(add.method().getModifiers());
  }

  /** The class of the object that the row holds, if it is not packed. */
  Class<?> heldType() {
    return replays ? Sequence.class : type;
  }
}
