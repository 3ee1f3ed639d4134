package io.millrace.runtime.engine;

import static io.millrace.runtime.state.Slots.NONE;

import io.millrace.api.Column;
import io.millrace.api.Type;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.row.Reshape;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.state.Chain;
import io.millrace.runtime.state.Chains;
import io.millrace.runtime.state.Ints;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.state.Slots;
import io.millrace.runtime.value.ValueException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The present rows of a relation or a table. It turns what users send into exact changes: an insert
 * on a primary key retracts the row that it replaces, and a delete retracts the row that it names.
 * Deleting a row that is not there changes nothing, as in SQL.
 */
final class RelationStore {
  /** The column that tells an insert from a delete. */
  static final String OP = "_op";

  /** Takes a row that is valid only during the call. */
  interface Target {
    void accept(int sign, Rows rows, int slot);
  }

  private final StreamDefinition definition;
  private final Layout intake;
  private final Cell op;
  private final boolean hasPrimaryKey;
  private final Reshape toRow;
  private final Reshape intakeToKey;
  private final Reshape rowToKey;
  private final KeyTable keys;
  private final Slots slots;
  private final Rows rows;
  private final Ints keyOf;
  private final Chains byKey;
  private final Chain all;

  RelationStore(StreamDefinition definition, Memory memory) {
    this.definition = definition;
    intake = intakeOf(definition);
    int width = definition.fields().size();
    op = intake.cell(width);
    hasPrimaryKey = definition.fields().stream().anyMatch(StreamDefinition.ColumnDefinition::isKey);
    List<Cell> identity =
        IntStream.range(0, width).filter(this::identifies).mapToObj(intake::cell).toList();
    Layout key = Layout.of(identity.stream().map(Cell::column).toList());
    intakeToKey = new Reshape(identity, key.cells());
    Layout layout = definition.layout();
    rowToKey =
        new Reshape(
            IntStream.range(0, width).filter(this::identifies).mapToObj(layout::cell).toList(),
            key.cells());
    toRow =
        new Reshape(intake.cells().stream().filter(c -> !c.equals(op)).toList(), layout.cells());
    keys = new KeyTable(key.shape(), memory);
    slots = new Slots(memory);
    rows = slots.rows(layout.shape());
    keyOf = slots.ints();
    byKey = new Chains(keys.slots(), slots);
    all = new Chain(slots);
  }

  /** The declared columns, all of which a delete may leave out; then _op and the position. */
  static Layout intakeOf(StreamDefinition definition) {
    List<Column> columns = new ArrayList<>();
    for (StreamDefinition.ColumnDefinition field : definition.fields()) {
      boolean needed = field.isKey() || columns.size() == definition.timeColumn();
      columns.add(new Column(field.column().name(), field.column().type(), !needed));
    }
    columns.add(Column.of(OP, Type.VARCHAR));
    columns.add(StreamDefinition.POSITION);
    return Layout.of(columns);
  }

  private boolean identifies(int column) {
    return hasPrimaryKey ? definition.fields().get(column).isKey() : !definition.givesTime(column);
  }

  /** Fails on a row that {@link #apply} could not take. */
  void check(Rows change, int slot) {
    Object sign = op.ref(change, slot);
    if (sign != null && !sign.equals("+") && !sign.equals("-")) {
      throw new ValueException("column _op is neither + nor -");
    }
    for (int i = 0; i < definition.fields().size() && !"-".equals(sign); i++) {
      Column column = definition.fields().get(i).column();
      if (!column.nullable() && intake.cell(i).isNull(change, slot)) {
        throw Cell.missing(column);
      }
    }
  }

  void apply(Rows change, int slot, Target target) {
    boolean deletes = "-".equals(op.ref(change, slot));
    intakeToKey.copyAsKey(change, slot, keys.probe, 0);
    int key = keys.internProbe();
    int added = deletes ? NONE : slots.allocate();
    if ((deletes || hasPrimaryKey) && byKey.size(key) > 0) {
      retract(byKey.first(key), target);
    }
    if (added != NONE) {
      toRow.copy(change, slot, rows, added);
      link(key, added);
      target.accept(1, rows, added);
    } else if (byKey.size(key) == 0) {
      keys.remove(key);
    }
  }

  private void link(int key, int row) {
    keyOf.set(row, key);
    byKey.addLast(key, row);
    all.addLast(row);
  }

  private void retract(int row, Target target) {
    byKey.remove(keyOf.get(row), row);
    all.remove(row);
    target.accept(-1, rows, row);
    rows.release(row);
    slots.free(row);
  }

  void clear(Target target) {
    while (all.size() > 0) {
      retract(all.first(), target);
    }
    keys.clear();
  }

  void replay(Target target) {
    for (int row = all.first(); row != NONE; row = all.next(row)) {
      target.accept(1, rows, row);
    }
  }

  void save(StateOutput out) throws IOException {
    out.writeInt(all.size());
    for (int row = all.first(); row != NONE; row = all.next(row)) {

      out.writeRow(Role.ROW, rows, row);
    }
  }

  void restore(StateInput in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      int row = slots.allocate();
      in.readRow(Role.ROW, rows, row);
      rowToKey.copyAsKey(rows, row, keys.probe, 0);
      link(keys.internProbe(), row);
    }
  }
}
