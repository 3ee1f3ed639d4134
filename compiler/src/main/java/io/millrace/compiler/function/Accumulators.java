package io.millrace.compiler.function;

import static java.util.stream.Collectors.joining;

import io.millrace.api.Type;
import io.millrace.compiler.plan.AggregateCall.Way;
import io.millrace.compiler.plan.Expr;
import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The accumulators that offer one aggregate, the preferred first. */
public record Accumulators(String name, List<Offer> offers) {
  /** An {@code add} and a result of one accumulator. */
  public record Offer(Class<?> state, Signature add, Signature result) {
    /** A user's aggregate that cannot subtract is run again over its rows, in their order. */
    public boolean isOrdered() {
      Accumulator declared = state.getAnnotation(Accumulator.class);
      return declared == null ? remove() == null : declared.ordered();
    }

    @Nullable Method remove() {
      try {
        return state.getMethod("remove", add.method().getParameterTypes());
      } catch (NoSuchMethodException e) {
        return null;
      }
    }

    @Override
    public String toString() {
      List<Slot> slots = add.arguments();
      return slots.stream()
          .limit(isOrdered() && !add.isUsers() ? slots.size() - 1 : slots.size())
          .map(slot -> slot.pattern().toString())
          .collect(joining(", "));
    }
  }

  /** The arguments, converted, and every way to aggregate them. */
  public record Resolved(List<Expr> arguments, List<Way> ways) {
    public Type type() {
      return ways.get(0).result().type();
    }

    public boolean nullable() {
      return ways.stream().anyMatch(way -> !way.takesEmpty() || way.result().result().takesNull());
    }
  }

  static List<Offer> offers(Class<?> state, Method result, boolean isUsers) {
    Accumulator declared = state.getAnnotation(Accumulator.class);
    int skipped =
        declared == null
            ? 0
            : 2 * Integer.signum(declared.words()) + 2 * Integer.signum(declared.refs());
    List<Slot> extras =
        Signature.of(result, skipped, isUsers).parameters().stream()
            .map(slot -> slot.passing().isArgument() ? Slot.COUNT : slot)
            .toList();
    return Library.methods(state).stream()
        .filter(method -> method.getName().equals("add"))
        .map(add ->
            new Offer(
                state, Signature.of(add, skipped, isUsers), new Signature(result, extras, isUsers)))
        .toList();
  }

  public boolean isOrdered() {
    return offers.stream().anyMatch(Offer::isOrdered);
  }

  /**
   * The order of the rows is the last argument, if it matters. Throws ValueException if none fits.
   */
  public Resolved resolve(List<Expr> arguments, Coercions coercions) {
    List<Expr> own = arguments.subList(0, arguments.size() - (isOrdered() ? 1 : 0));
    boolean isUsers = offers.get(0).add().isUsers();
    List<Expr> passed = isUsers ? own : arguments;
    Signature.Match best =
        offers.stream()
            .map(offer -> offer.add().match(passed))
            .filter(Objects::nonNull)
            .min(Comparator.comparingLong(match -> Overloads.rank(match, passed)))
            .orElseThrow(() -> Overloads.mismatch(name, own, offers));
    List<Expr> converted = new ArrayList<>(Overloads.convert(passed, best, coercions));
    List<Way> ways = new ArrayList<>();
    for (Offer offer : offers) {
      Signature.Match match = offer.add().match(converted);
      if (match != null && match.cost() == 0) {
        ways.add(way(offer, match, coercions.zone()));
      }
    }
    converted.addAll(arguments.subList(passed.size(), arguments.size()));
    return new Resolved(converted, ways);
  }

  private Way way(Offer offer, Signature.Match match, String zone) {
    Accumulator state = offer.state().getAnnotation(Accumulator.class);
    AggregateFunction declared = offer.result().method().getAnnotation(AggregateFunction.class);
    return new Way(
        offer.state(),
        state == null ? 0 : state.words(),
        state == null ? 0 : state.refs(),
        offer.add().routine("add", match, false, zone),
        offer.remove(),
        Library.methods(offer.state()).stream()
            .filter(method -> method.getName().equals("merge"))
            .filter(method ->
                state != null || List.of(method.getParameterTypes()).equals(List.of(offer.state())))
            .findAny()
            .orElse(null),
        offer.result().routine(name, match, declared == null || !declared.neverFails(), zone),
        declared != null && declared.takesEmpty());
  }
}
