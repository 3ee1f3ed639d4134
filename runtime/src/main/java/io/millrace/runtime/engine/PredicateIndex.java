package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Type;
import io.millrace.runtime.program.Guard;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.row.Reshape;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Longs;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.state.Refs;
import io.millrace.runtime.state.Slots;
import io.millrace.runtime.value.Order;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the queries whose guards a row passes, so that the others cost it nothing. Queries that
 * test the same columns share a table: a hash of their equalities, which leads to a sorted list of
 * one bound each. A row costs O(tables + queries found).
 */
final class PredicateIndex {
  /** Takes a row for one query. */
  interface Target {
    void accept(Port port, long time, Rows rows, int slot);
  }

  /** What the queries of one table test. */
  private record Tests(List<Cell> equal, @Nullable Cell bounded, boolean isUpper) {}

  /** The queries of one key, and the least rank of a value that each can pass. */
  private static final class Rules {
    final Map<Port, Long> members = new LinkedHashMap<>();

    /** The members by rank; null since the last change. */
    Port @Nullable [] ports;

    long[] ranks = {};

    Port[] sorted() {
      if (ports == null) {
        ports =
            members.keySet().stream()
                .sorted(Comparator.comparing(members::get))
                .toArray(Port[]::new);
        ranks = Stream.of(ports).mapToLong(members::get).toArray();
      }
      return ports;
    }
  }

  private static final class Table {
    final Tests tests;
    final KeyTable keys;
    final Refs<Rules> rules;

    /** No rule of a key passes a lower rank. Most rows stop here, without reading the rules. */
    final Longs least;

    private final Reshape asKey;
    private final @Nullable Cell soleText;
    private final boolean isReal;

    Table(Tests tests) {
      this.tests = tests;
      Layout key = Layout.of(tests.equal.stream().map(Cell::column).toList());
      keys = new KeyTable(key.shape(), new Memory(Long.MAX_VALUE));
      rules = keys.slots().refs();
      least = keys.slots().longs();
      asKey = new Reshape(tests.equal, key.cells());
      soleText = key.shape().equals(new Shape(0, 1)) ? tests.equal.get(0) : null;
      Type type = tests.bounded == null ? Type.INT : tests.bounded.column().type();
      isReal = type.equals(Type.DOUBLE) || type.equals(Type.FLOAT);
    }

    int find(Rows rows, int slot) {
      if (soleText != null) {
        return keys.findRef(soleText.ref(rows, slot));
      }
      asKey.copyAsKey(rows, slot, keys.probe, 0);
      return keys.findProbe();
    }

    int intern(Rows row) {
      asKey.copyAsKey(row, 0, keys.probe, 0);
      return keys.internProbe();
    }

    /** Grows as the bounded column passes more bounds. */
    long rank(Rows rows, int slot) {
      long word = tests.bounded == null ? 0 : tests.bounded.word(rows, slot);
      long key = isReal ? Order.key(Double.longBitsToDouble(word)) : word;
      return tests.isUpper ? ~key : key;
    }
  }

  private record Place(Table table, int key) {}

  private final Target target;
  private final Map<Port, Place> places = new HashMap<>();
  private Table[] tables = {};

  PredicateIndex(Target target) {
    this.target = target;
  }

  /** The query has at least one guard. */
  void add(Port port) {
    Layout layout = port.channel.intake;
    Rows operands = layout.newRow();
    Map<Cell, Guard> equal = new LinkedHashMap<>();
    Guard bound = null;
    for (Guard guard : port.query.definition.guards()) {
      if (guard.test() == Guard.Test.EQUAL) {
        equal.put(cellOf(guard, layout), guard);
      } else if (bound == null) {
        bound = guard;
      }
    }
    Cell bounded = bound == null ? null : cellOf(bound, layout);
    Table table =
        table(
            new Tests(
                List.copyOf(equal.keySet()),
                bounded,
                bound != null && bound.test() == Guard.Test.AT_MOST));
    equal.forEach((cell, guard) -> cell.set(operands, 0, port.query.operand(guard)));
    int key = table.intern(operands);
    if (bound != null) {
      cellOf(bound, layout).set(operands, 0, port.query.operand(bound));
    }
    Rules rules = Objects.requireNonNullElseGet(table.rules.get(key), Rules::new);
    table.rules.set(key, rules);
    long rank = table.rank(operands, 0);
    table.least.set(key, rules.members.isEmpty() ? rank : Math.min(rank, table.least.get(key)));
    rules.members.put(port, rank);
    rules.ports = null;
    places.put(port, new Place(table, key));
  }

  private static Cell cellOf(Guard guard, Layout layout) {
    return layout.cell(layout.indexOf(guard.column()));
  }

  private Table table(Tests tests) {
    for (Table table : tables) {
      if (table.tests.equals(tests)) {
        return table;
      }
    }
    tables = Arrays.copyOf(tables, tables.length + 1);
    tables[tables.length - 1] = new Table(tests);
    return tables[tables.length - 1];
  }

  /** Does nothing if the query is not here. */
  void remove(Port port) {
    Place place = places.remove(port);
    if (place == null) {
      return;
    }
    Table table = place.table;
    Rules rules = requireNonNull(table.rules.get(place.key));
    rules.members.remove(port);
    rules.ports = null;
    if (rules.members.isEmpty()) {
      table.rules.set(place.key, null);
      table.keys.remove(place.key);
    }
    if (table.keys.slots().size() == 0) {
      tables = Stream.of(tables).filter(other -> other != table).toArray(Table[]::new);
    }
  }

  boolean isEmpty() {
    return tables.length == 0;
  }

  /**
   * A listener may add or remove a query meanwhile, which replaces the arrays that are read here.
   */
  void push(long time, Rows rows, int slot) {
    for (Table table : tables) {
      int key = table.find(rows, slot);
      long rank = table.rank(rows, slot);
      if (key != Slots.NONE && table.least.get(key) <= rank) {
        Rules rules = requireNonNull(table.rules.get(key));
        Port[] ports = rules.sorted();
        long[] ranks = rules.ranks;
        for (int i = 0; i < ports.length && ranks[i] <= rank; i++) {
          target.accept(ports[i], time, rows, slot);
        }
      }
    }
  }
}
