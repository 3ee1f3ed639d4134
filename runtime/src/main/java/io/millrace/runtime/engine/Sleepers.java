package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.state.Deadlines;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.state.Refs;
import io.millrace.runtime.state.Slots;
import io.millrace.runtime.value.Ticks;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Queries that take rows in time order, but only those that pass their guards. In between, a query
 * hears of time only when its next deadline has passed.
 */
final class Sleepers {
  private final PredicateIndex index = new PredicateIndex(this::deliver);
  private final Slots slots = new Slots(new Memory(Long.MAX_VALUE));
  private final Refs<Port> ports = slots.refs();
  private final Deadlines alarms = new Deadlines(slots);
  private final Map<Port, Integer> slotOf = new LinkedHashMap<>();

  void add(Port port) {
    int slot = slots.allocate();
    slotOf.put(port, slot);
    ports.set(slot, port);
    alarms.set(slot, Ticks.DAWN);
    index.add(port);
  }

  /** Does nothing if the query is not here. */
  void remove(Port port) {
    Integer slot = slotOf.remove(port);
    if (slot != null) {
      index.remove(port);
      alarms.remove(slot);
      ports.set(slot, null);
      slots.free(slot);
    }
  }

  boolean isEmpty() {
    return index.isEmpty();
  }

  void push(long time, Rows rows, int slot) {
    advance(time);
    index.push(time, rows, slot);
  }

  private void deliver(Port port, long time, Rows rows, int slot) {
    port.push(time, 1, rows, slot);
    setAlarm(port);
  }

  void advance(long watermark) {
    while (alarms.firstTime() < watermark) {
      Port port = requireNonNull(ports.get(alarms.first()));
      port.query.advance(port, watermark);
      setAlarm(port);
    }
  }

  private void setAlarm(Port port) {
    Integer slot = slotOf.get(port);
    long deadline = port.query.deadline();
    if (slot != null && deadline == Ticks.NEVER) {
      alarms.remove(slot);
    } else if (slot != null && !(alarms.contains(slot) && alarms.time(slot) == deadline)) {
      alarms.set(slot, deadline);
    }
  }

  /** Makes every query hear of the next move of time. */
  void wakeAll() {
    slotOf.values().forEach(slot -> alarms.set(slot, Ticks.DAWN));
  }
}
