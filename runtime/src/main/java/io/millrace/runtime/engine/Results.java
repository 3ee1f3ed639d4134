package io.millrace.runtime.engine;

import io.millrace.api.ListenerException;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.row.Reshape;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.state.RowBag;
import io.millrace.runtime.value.Order;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands a query's rows to its listeners, and keeps a relation's present rows. */
@SuppressWarnings("ReferenceEquality")
final class Results implements Stage.Outlet {
  /** Takes a view that is valid only during the call. */
  interface Listener {
    void accept(ResultRow row);

    /** Told, perhaps twice, that the query has finished or stopped. */
    default void ended() {}
  }

  final Layout layout;

  private final QueryDefinition query;
  private final Gate gate;
  private final Memory memory;
  private final ResultRow view;
  private final Reshape asKey;
  private @Nullable RowBag contents;
  private Listener[] listeners = {};

  /** The listener, if there is just one: a loop costs more to set up than its call. */
  private @Nullable Listener sole;

  private @Nullable Lifespans lifespans;
  private final List<Lifespans.Listener> intervalListeners = new CopyOnWriteArrayList<>();
  private long written;

  Results(QueryDefinition query, Services services, Memory memory) {
    this.query = query;
    gate = services.gate();
    this.memory = memory;
    view = services.views().of(query.columns());
    layout = view.layout;
    asKey = new Reshape(layout.cells(), layout.cells());
    contents = query.isChangelog() && query.keepsRows() ? new RowBag(layout.shape(), memory) : null;
  }

  @Override
  public void accept(long time, int sign, Rows rows, int slot) {
    written++;
    if (contents != null) {
      asKey.copyAsKey(rows, slot, contents.rows.probe, 0);
      contents.add(contents.rows.internProbe(), sign);
      if (lifespans != null) {
        lifespans.accept(time, sign, rows, slot);
      }
    }
    view.show(time, sign, rows, slot);
    if (sole != null) {
      tell(sole, view);
    } else {
      for (Listener listener : listeners) {
        tell(listener, view);
      }
    }
  }

  private void tell(Listener listener, ResultRow row) {
    try {
      listener.accept(row);
    } catch (RuntimeException | AssertionError e) {
      gate.raise(new ListenerException("a listener of query " + query.name(), e));
    }
  }

  /** A changelog's listener first gets the present rows, so that each - row follows its + row. */
  void add(Listener listener) {
    addFromNow(listener);
    if (contents != null) {
      present().forEach(row -> tell(listener, row));
    }
  }

  void addFromNow(Listener listener) {
    setListeners(Stream.concat(Stream.of(listeners), Stream.of(listener)));
  }

  private void setListeners(Stream<Listener> all) {
    listeners = all.toArray(Listener[]::new);
    sole = listeners.length == 1 ? listeners[0] : null;
  }

  void remove(Listener listener) {
    setListeners(Stream.of(listeners).filter(other -> other != listener));
  }

  /** For a relation. */
  void addForIntervals(Lifespans.Listener listener) {
    if (lifespans == null) {
      startLifespans();
    }
    intervalListeners.add(listener);
  }

  private void startLifespans() {
    RowBag bag = requireContents();
    Lifespans started = newLifespans();
    bag.forEach(slot -> started.accept(view.timeNanos(), 1, bag.rows.keys, slot));
    lifespans = started;
  }

  private Lifespans newLifespans() {
    return new Lifespans(
        layout,
        memory,
        (row, end) -> intervalListeners.forEach(each -> tell(view -> each.accept(view, end), row)));
  }

  /** Told when the query has given its last row. */
  void end() {
    if (lifespans != null) {
      lifespans.end();
    }
    Stream.of(listeners).forEach(Listener::ended);
  }

  private RowBag requireContents() {
    if (contents != null) {
      return contents;
    }
    throw new IllegalStateException(
        query.isChangelog() && query.keepsRows()
            ? "query " + query.name() + " has stopped, or writes to an endpoint and keeps no rows"
            : "query " + query.name() + " gives a stream, which has no present rows");
  }

  /** Copies of a relation's rows, in the order of its ORDER BY. */
  List<ResultRow> present() {
    RowBag bag = requireContents();
    List<ResultRow> rows = new ArrayList<>();
    ResultRow each = new ResultRow(layout);
    bag.forEach(slot -> {
      each.show(view.timeNanos(), 1, bag.rows.keys, slot);
      rows.add(each.copy());
    });
    rows.sort(this::compare);
    return rows;
  }

  private int compare(ResultRow left, ResultRow right) {
    for (QueryDefinition.Ordering key : query.order()) {
      Object first = left.carrier(key.column());
      Object second = right.carrier(key.column());
      int order = Order.compare(first, second);
      if (order != 0) {
        boolean reversed = (first == null || second == null) ? key.nullsFirst() : key.descending();
        return reversed ? -order : order;
      }
    }
    return 0;
  }

  void keepNoRows() {
    contents = null;
  }

  void close() {
    Stream.of(listeners).forEach(Listener::ended);
    contents = null;
    lifespans = null;
    setListeners(Stream.empty());
    intervalListeners.clear();
  }

  long written() {
    return written;
  }

  boolean keepsRows() {
    return contents != null;
  }

  /** Hands its listeners to the results of an edited query, which have the same columns. */
  void passTo(Results next) {
    next.setListeners(Stream.of(listeners));
    next.intervalListeners.addAll(intervalListeners);
    setListeners(Stream.empty());
  }

  void removeForIntervals(Lifespans.Listener listener) {
    intervalListeners.remove(listener);
  }

  /** The changes that would empty the relation; null if it keeps no rows. */
  @Nullable RowBag retractions() {
    RowBag present = contents;
    if (present == null) {
      return null;
    }
    RowBag changes = new RowBag(layout.shape(), new Memory(Long.MAX_VALUE));
    Stage.Outlet gatherer = gatherer(changes);
    present.forEach(slot -> gatherer.accept(0, -1, present.rows.keys, slot));
    return changes;
  }

  /** Adds rows to those changes, if there are any, in place of handing them on. */
  Stage.Outlet gatherer(@Nullable RowBag changes) {
    return (time, sign, rows, slot) -> {
      if (changes != null) {
        asKey.copyAsKey(rows, slot, changes.rows.probe, 0);
        changes.add(changes.rows.internProbe(), sign);
      }
    };
  }

  void save(StateOutput out) throws IOException {
    out.writeLong(written);
    out.writeLong(view.timeNanos());
    if (contents != null) {
      contents.save(out);
      out.writeBoolean(lifespans != null);
      if (lifespans != null) {
        lifespans.save(out);
      }
    }
  }

  void restore(StateInput in, boolean withRows) throws IOException {
    written = in.readLong();
    view.show(in.readLong(), 1, layout.newRow(), 0);
    if (contents != null && withRows) {
      contents.restore(in);
      if (in.readBoolean()) {
        lifespans = newLifespans();
        lifespans.restore(in);
      }
    }
  }
}
