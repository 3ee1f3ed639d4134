package io.millrace.compiler.plan;

import io.millrace.grammar.tree.From;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Pairs rows whose keys are equal and that meet the condition. The symbols of a side that can be
 * padded are nullable.
 *
 * @param mark if it has one, each left row comes out once, with whether it has a partner
 */
public record Join(
    Plan left,
    Plan right,
    From.Join.Kind kind,
    List<Key> keys,
    Expr condition,
    @Nullable Symbol mark,
    Mode mode)
    implements Plan {
  public sealed interface Mode {}

  public enum Plain implements Mode {
    /** Of two relations, as in SQL. */
    RELATIONS,
    /** The left is a stream whose rows see the right as it is at their time, and are not kept. */
    LOOKUP,
    /** Gives the left rows alone, each until it matches a row of the right, which is a stream. */
    CLIP
  }

  /** Of two streams, whose rows must be close in time. */
  public record Within(Expr reach, boolean inclusive, boolean after) implements Mode {
    @Override
    public String toString() {
      return "WITHIN " + (inclusive ? "INCLUSIVE " : "") + reach + (after ? " AFTER" : "");
    }
  }

  public record Key(Symbol left, Symbol right, boolean matchesNull) {
    Key mirrored() {
      return new Key(/* left= */ right, /* right= */ left, matchesNull);
    }

    @Override
    public String toString() {
      return left + (matchesNull ? " IS NOT DISTINCT FROM " : " = ") + right;
    }
  }

  /** A stream that is joined with tables alone is a lookup. */
  public static Join of(Plan left, Plan right, From.Join.Kind kind, Expr condition) {
    Join join = new Join(left, right, kind, List.of(), condition, null, Plain.RELATIONS);
    return Stream.of(join, join.mirrored())
        .filter(Join::readsTables)
        .findFirst()
        .map(Join::asLookup)
        .orElse(join);
  }

  private boolean readsTables() {
    return !keepsUnmatchedRight() && Traits.grows(left) && Traits.isStatic(right);
  }

  public boolean keepsUnmatchedLeft() {
    return kind == From.Join.Kind.LEFT || kind == From.Join.Kind.FULL;
  }

  public boolean keepsUnmatchedRight() {
    return kind == From.Join.Kind.RIGHT || kind == From.Join.Kind.FULL;
  }

  public boolean isLookup() {
    return mode == Plain.LOOKUP;
  }

  public boolean isOfRelations() {
    return mode == Plain.RELATIONS;
  }

  /** Whether its rows have the columns of the right side. */
  public boolean givesPairs() {
    return mark == null && mode != Plain.CLIP;
  }

  public boolean isInner() {
    return kind == From.Join.Kind.INNER;
  }

  /** The same pairs, with the sides changed over. */
  public Join mirrored() {
    From.Join.Kind other =
        kind == From.Join.Kind.LEFT
            ? From.Join.Kind.RIGHT
            : kind == From.Join.Kind.RIGHT ? From.Join.Kind.LEFT : kind;
    return new Join(
        /* left= */ right,
        /* right= */ left,
        other,
        keys.stream().map(Key::mirrored).toList(),
        condition,
        null,
        Plain.RELATIONS);
  }

  public Join asLookup() {
    return new Join(left, right, kind, keys, condition, mark, Plain.LOOKUP);
  }

  public Join with(List<Key> otherKeys, Expr otherCondition) {
    return new Join(left, right, kind, otherKeys, otherCondition, mark, mode);
  }

  public Join with(Plan otherLeft, Plan otherRight) {
    return new Join(otherLeft, otherRight, kind, keys, condition, mark, mode);
  }

  @Override
  public List<Plan> inputs() {
    return List.of(left, right);
  }

  @Override
  public Plan withInputs(List<Plan> others) {
    return with(others.get(0), others.get(1));
  }

  @Override
  public List<Symbol> outputs() {
    return Symbols.concat(
        left.outputs(), givesPairs() ? right.outputs() : Stream.ofNullable(mark).toList());
  }

  @Override
  public List<Expr> expressions() {
    return List.of(condition);
  }

  @Override
  public Plan mapExpressions(UnaryOperator<Expr> change) {
    return with(keys, change.apply(condition));
  }

  @Override
  public List<Symbol> reads() {
    return keys.stream().flatMap(key -> Stream.of(key.left(), key.right())).toList();
  }

  @Override
  public String describe() {
    return (mode == Plain.CLIP
            ? "Window [UNTIL STREAM]"
            : (isLookup() ? "Lookup " : "Join ") + (mark == null ? kind : "EXISTS"))
        + (mode instanceof Within ? " " + mode : "")
        + Clauses.of("HASH", keys)
        + Clauses.of("ON", Form.conjuncts(condition));
  }
}
