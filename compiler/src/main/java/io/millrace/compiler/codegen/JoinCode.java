package io.millrace.compiler.codegen;

import io.millrace.api.Type;
import io.millrace.compiler.bytecode.ClassBuilder;
import io.millrace.compiler.bytecode.Code;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.bytecode.Variable;
import io.millrace.compiler.lower.Band;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Uniqueness;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.operator.Clip;
import io.millrace.runtime.operator.Failures;
import io.millrace.runtime.operator.JoinSide.Store;
import io.millrace.runtime.operator.Operator;
import io.millrace.runtime.operator.Pairing;
import io.millrace.runtime.operator.UniqueLookup;
import io.millrace.runtime.operator.WithinJoin;
import io.millrace.runtime.state.Slots;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Generates one join. */
final class JoinCode {
  private final StageGenerator stage;
  private final Join join;
  private final boolean isUniqueLookup;
  private final Variable operator;
  private final RowCode left;
  private final RowCode right;

  /** A key can be NULL only where NULL matches NULL. */
  private final RowCode key;

  JoinCode(StageGenerator stage, Join join) {
    this.stage = stage;
    this.join = join;
    isUniqueLookup =
        join.isLookup()
            && join.givesPairs()
            && store(join.right(), Join.Key::right) == Store.UNIQUE;
    operator = stage.declare(operatorClass());
    left = RowCode.of(join.left().outputs());
    right = RowCode.of(join.right().outputs());
    List<Symbol> parts = new ArrayList<>();
    for (Join.Key part : join.keys()) {
      parts.add(new Symbol(parts.size(), "key", part.left().type(), part.matchesNull()));
    }
    key = RowCode.of(parts);
  }

  private String kind() {
    return join.mode() instanceof Join.Within ? "timed join" : isUniqueLookup ? "lookup" : "join";
  }

  private Class<? extends Operator> operatorClass() {
    if (join.mode() instanceof Join.Within) {
      return WithinJoin.class;
    } else if (join.mode() == Join.Plain.CLIP) {
      return Clip.class;
    }
    return isUniqueLookup ? UniqueLookup.class : io.millrace.runtime.operator.Join.class;
  }

  /**
   * The right comes first, so that it has closed an instant before a held lookup reads it; but the
   * rows that clip are held until the left has closed.
   */
  void produce(Tuple.Consumer next) {
    boolean clips = join.mode() == Join.Plain.CLIP;
    Store leftStore =
        join.isLookup() ? Store.NOTHING : clips ? Store.HASHED : store(join.left(), Join.Key::left);
    Store rightStore = clips ? Store.NOTHING : store(join.right(), Join.Key::right);
    Runnable lefts =
        () ->
            stage.produce(
                join.left(), intake(operator.field("left"), left, Join.Key::left, leftStore));
    Runnable rights =
        () ->
            stage.produce(
                join.right(), intake(operator.field("right"), right, Join.Key::right, rightStore));
    (clips ? List.of(lefts, rights) : List.of(rights, lefts)).forEach(Runnable::run);
    ClassBuilder.Body emit =
        (code, parameters) -> {
          next.accept(
              code, marked(code, pair(code, parameters, join.givesPairs()), parameters.get(2)));
          return null;
        };
    List<Term> arguments =
        new ArrayList<>(
            List.of(
                key.shape(),
                side(left, leftStore, join.keepsUnmatchedLeft()),
                side(right, rightStore, join.keepsUnmatchedRight())));
    if (join.mode() instanceof Join.Within within) {
      arguments.add(
          Term.construct(
              WithinJoin.Reach.class,
              stage.expressions.atStart(within.reach()),
              Term.of(within.inclusive()),
              Term.of(within.after())));
    } else if (!clips && !isUniqueLookup) {
      arguments.add(Term.of(join.mark() != null));
    }
    stage
        .make(
            operator,
            join,
            Map.of("matches", this::matches, "emit", emit),
            arguments.toArray(Term[]::new))
        .as(kind())
        .with(
            Role.KEY,
            key,
            join.keys().stream().map(part -> List.of(part.left(), part.right())).toList())
        .with(Role.ROW, join.isLookup() ? RowCode.of(List.of()) : left)
        .with(Role.RIGHT, clips ? RowCode.of(List.of()) : right);
    if (join.mode() instanceof Join.Within) {
      stage.windows.connectRelay(operator, join);
    }
    if (operator.type() == io.millrace.runtime.operator.Join.class) {
      Band.of(join)
          .ifPresent(band -> {
            narrow("left", left, band.left(), band.below(), band.above());
            narrow("right", right, band.right(), band.above(), band.below());
          });
    }
    pad(operator.field("left"), left);
    pad(operator.field("right"), right);
  }

  private Store store(Plan side, Function<Join.Key, Symbol> column) {
    List<Symbol> keys = join.keys().stream().map(column).toList();
    if (!Traits.grows(side) && Uniqueness.holds(side, keys)) {
      return Store.UNIQUE;
    }
    return Traits.leavesInOrder(side, keys) ? Store.QUEUES : Store.HASHED;
  }

  private static Term side(RowCode rows, Store store, boolean preserved) {
    return Term.construct(Pairing.Side.class, rows.shape(), Term.of(store), Term.of(preserved));
  }

  private void narrow(String side, RowCode rows, Symbol column, long below, long above) {
    int word = rows.layout().cell(rows.symbols().indexOf(column)).offset();
    stage.owner.initializer.run(
        operator.field(side).invoke("band", Term.of(word), Term.of(below), Term.of(above)));
  }

  private void pad(Term side, RowCode rows) {
    Map<Symbol, Value> nulls = new HashMap<>();
    rows.symbols().forEach(symbol -> nulls.put(symbol, Value.nullOf(symbol.type())));
    rows.store(stage.owner.initializer, side.field("padding"), Term.ZERO, Tuple.EMPTY.with(nulls));
  }

  private Tuple.Consumer intake(
      Term side, RowCode rows, Function<Join.Key, Symbol> column, Store store) {
    return (code, row) -> {
      Map<Symbol, Value> parts = new HashMap<>();
      Term matchesNothing = Term.FALSE;
      for (Join.Key part : join.keys()) {
        Value value = row.get(column.apply(part));
        parts.put(key.symbols().get(parts.size()), value);
        matchesNothing =
            part.matchesNull() ? matchesNothing : code.keep(matchesNothing.or(value.isNull()));
      }
      Tuple keyed = row.with(parts);
      if (join.mode() instanceof Join.Within) {
        key.storeCanonical(code, operator.field("key"), Term.ZERO, keyed);
        Term queue = side.field("queue");
        Term slot = code.keep(queue.invoke("add", stage.owner.self.field("now")));
        rows.store(code, queue.field("rows"), slot, row);
        code.run(operator.invoke("added", side, slot, matchesNothing));
      } else if (isUniqueLookup) {
        key.storeCanonical(code, operator.field("key"), Term.ZERO, keyed);
        rows.storeCanonical(code, side.field("incoming"), Term.ZERO, row);
        code.run(
            operator.invoke(
                store == Store.NOTHING ? "look" : "change", matchesNothing, row.sign()));
      } else {
        Term slot = keySlot(code, keyed, matchesNothing, store);
        code.ifThen(
            store == Store.QUEUES ? row.enters().or(matchesNothing) : Term.TRUE,
            () -> rows.storeCanonical(code, side.field("incoming"), Term.ZERO, row));
        code.run(operator.invoke("add", side, slot, row.sign()));
      }
    };
  }

  private Term keySlot(Code code, Tuple keyed, Term matchesNothing, Store store) {
    Variable slot = code.declare(Term.of(Slots.NONE));
    Term keys = operator.field("keys");
    code.ifThen(
        matchesNothing.not(),
        () ->
            code.assign(
                slot,
                store == Store.NOTHING
                    ? key.find(code, keys, keyed)
                    : key.intern(code, keys, keyed)));
    return slot;
  }

  private Term matches(Code code, List<Term> parameters) {
    Variable matches = code.declare(Term.FALSE);
    Tuple pair =
        Form.conjuncts(join.condition()).isEmpty() ? Tuple.EMPTY : pair(code, parameters, true);
    code.block(differ -> {
      stage.expressions.require(code, join.condition(), pair, differ);
      code.assign(matches, Term.TRUE);
    });
    return matches;
  }

  /** The parameters are the left rows and slot, the right rows and slot, and the sign. */
  private Tuple pair(Code code, List<Term> parameters, boolean withRight) {
    Map<Symbol, Value> values = left.load(code, parameters.get(0), parameters.get(1));
    Term hash = parameters.get(0).invoke("hash", parameters.get(1)).times(Term.of(0x2C1B3C6D));
    if (withRight) {
      values.putAll(right.load(code, parameters.get(2), parameters.get(3)));
      hash = hash.plus(parameters.get(2).invoke("hash", parameters.get(3)));
    }
    return new Tuple(
        values, Traits.grows(join) ? Term.ONE : parameters.get(4), Failures.Origin.DERIVED, hash);
  }

  private Tuple marked(Code code, Tuple pair, Term rightRows) {
    Symbol mark = join.mark();
    if (mark == null) {
      return pair;
    }
    Term matched = code.keep(rightRows.equalTo(operator.field("right").field("padding")).not());
    return pair.plus(Map.of(mark, Value.notNull(Type.BOOLEAN, matched)));
  }
}
