package io.millrace.runtime.shard;

import io.millrace.api.Column;
import io.millrace.api.Type;
import io.millrace.runtime.program.Piece;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.Order;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Hashes the keys of one input's rows. Keys that SQL holds equal have one hash, in every JVM and in
 * every input of a piece. State that is saved by shard depends on it, so it must never change.
 */
public final class Router {
  private final Cell[] key;
  private final boolean[] isFloating;
  private final boolean takesTurns;
  private int turn;

  /** Gives all rows one hash. */
  static Router toOnePlace() {
    return new Router(List.of(), List.of());
  }

  public Router(Piece.Input input) {
    this(input.columns(), input.key());
  }

  Router(List<Column> columns, @Nullable List<Integer> places) {
    Layout layout = Layout.of(columns);
    takesTurns = places == null;
    key =
        Objects.requireNonNullElse(places, List.<Integer>of()).stream()
            .map(layout::cell)
            .toArray(Cell[]::new);
    isFloating = new boolean[key.length];
    for (int i = 0; i < key.length; i++) {
      isFloating[i] = isFloating(key[i].column().type());
    }
  }

  private static boolean isFloating(Type type) {
    return type.kind() == Type.Kind.DOUBLE || type.kind() == Type.Kind.FLOAT;
  }

  /** Where any shard will do, each row gets another hash. */
  public int hash(Rows rows, int slot) {
    if (takesTurns) {
      return mix(0, turn++);
    }
    int hash = 0;
    for (int i = 0; i < key.length; i++) {
      hash = mix(hash, bits(key[i], isFloating[i], rows, slot));
    }
    return hash;
  }

  /** The same for the first so many rows. */
  void hash(Rows rows, int count, int[] hashes) {
    for (int slot = 0; slot < count; slot++) {
      hashes[slot] = takesTurns ? mix(0, turn++) : 0;
    }
    for (int i = 0; i < key.length; i++) {
      Cell part = key[i];
      boolean partIsFloating = isFloating[i];
      for (int slot = 0; slot < count; slot++) {
        hashes[slot] = mix(hashes[slot], bits(part, partIsFloating, rows, slot));
      }
    }
  }

  private static long bits(Cell part, boolean isFloating, Rows rows, int slot) {
    if (part.isReference()) {
      Object value = part.ref(rows, slot);
      return value instanceof String text ? text.hashCode() : Objects.hashCode(value);
    }
    long word = part.word(rows, slot);
    return isFloating ? Order.canonicalBits(Double.longBitsToDouble(word)) : word;
  }

  /**
   * Its constants are not those of the operators' tables, or a shard would fill only part of one.
   */
  private static int mix(int hash, long bits) {
    long mixed = (bits + 31L * hash) * 0xBF58476D1CE4E5B9L;
    return (int) (((mixed ^ (mixed >>> 31)) * 0x94D049BB133111EBL) >>> 32);
  }

  /** Which of so many shards has a hash. */
  public static int shardOf(int hash, int shards) {
    return (int) ((Integer.toUnsignedLong(hash) * shards) >>> 32);
  }
}
