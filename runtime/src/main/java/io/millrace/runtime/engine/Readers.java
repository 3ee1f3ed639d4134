package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.runtime.program.QueryDefinition.Delivery;
import io.millrace.runtime.row.Rows;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The queries that read one stream. The lists are immutable, so a listener may add or remove one,
 * and linked, since most have one member and a counted loop costs more than that to set up.
 */
final class Readers implements Reorder.Target {
  private record Link(Port port, @Nullable Link next) {}

  /** Up to so many, queries get each row in the order in which they were deployed. */
  static final int MAX_UNINDEXED = 8;

  private final Set<Port> ports = new LinkedHashSet<>();

  /** Those that are in no index. */
  private final Set<Port> listed = new LinkedHashSet<>();

  private final PredicateIndex filters =
      new PredicateIndex((port, time, rows, slot) -> port.push(time, 1, rows, slot));
  private final Sleepers sleepers = new Sleepers();
  private final Crowds crowds = new Crowds();
  private boolean hasCrowds;
  private boolean hasFilters;
  private boolean hasSleepers;

  /** Those that take rows in time order. */
  private @Nullable Link ordered;

  /** Those that take each row of a stream as it comes, and for which no row is late. */
  private @Nullable Link unordered;

  /** Those that take each row as it comes, unless it is late. */
  private @Nullable Link ahead;

  /** Those that follow the watermark. */
  private @Nullable Link timed;

  /** Those whose rows can wait for another input. */
  private @Nullable Link merged;

  void add(Port port) {
    ports.add(port);
    listed.add(port);
    for (Port sharing : crowds.add(port)) {
      listed.remove(sharing);
      sleepers.remove(sharing);
    }
    if (ports.size() > MAX_UNINDEXED) {
      listed.removeIf(this::index);
    }
    relink();
  }

  private boolean index(Port port) {
    if (!port.isGuarded()) {
      return false;
    } else if (port.needsOrder()) {
      sleepers.add(port);
    } else {
      filters.add(port);
    }
    return true;
  }

  void remove(Port port) {
    ports.remove(port);
    listed.remove(port);
    filters.remove(port);
    crowds.remove(port);
    sleepers.remove(port);
    relink();
  }

  /** The only reader, if there is just one and it takes each row as it is, with no merge. */
  @Nullable Port sole() {
    return ports.size() == 1 ? listed.stream().filter(Port::isDirect).findAny().orElse(null) : null;
  }

  private void relink() {
    hasFilters = !filters.isEmpty();
    hasSleepers = !sleepers.isEmpty();
    hasCrowds = crowds.takeRowsInOrder() || crowds.takeRowsAhead();
    ordered = link(port -> port.delivery == Delivery.ORDERED);
    unordered = link(port -> port.delivery == Delivery.UNORDERED);
    ahead = link(port -> port.delivery == Delivery.AHEAD);
    timed = link(Port::needsOrder);
    merged = link(port -> port.delivery == Delivery.ORDERED && port.query.merges());
  }

  private @Nullable Link link(Predicate<Port> belongs) {
    List<Port> members = listed.stream().filter(belongs).toList();
    Link first = null;
    for (int i = members.size() - 1; i >= 0; i--) {
      first = new Link(members.get(i), first);
    }
    return first;
  }

  boolean isEmpty() {
    return ports.isEmpty();
  }

  List<Port> ports() {
    return List.copyOf(ports);
  }

  boolean needOrder() {
    return timed != null || hasSleepers || hasCrowds;
  }

  boolean takeRowsInOrder() {
    return ordered != null || hasSleepers || (hasCrowds && crowds.takeRowsInOrder());
  }

  boolean takeRowsAhead() {
    return ahead != null || (hasCrowds && crowds.takeRowsAhead());
  }

  void pushUnordered(long time, Rows rows, int slot) {
    for (Link link = unordered; link != null; link = link.next) {
      link.port.push(time, 1, rows, slot);
    }
    if (hasFilters) {
      filters.push(time, rows, slot);
    }
  }

  /** Takes a stream's next row in time order. */
  @Override
  public void accept(long time, Rows rows, int slot) {
    pushOrdered(time, 1, rows, slot);
  }

  void pushOrdered(long time, int sign, Rows rows, int slot) {
    for (Link link = ordered; link != null; link = link.next) {
      link.port.push(time, sign, rows, slot);
    }
    if (hasSleepers) {
      sleepers.push(time, rows, slot);
    }
    if (hasCrowds) {
      crowds.pushOrdered(time, rows, slot);
    }
  }

  void pushAhead(long time, Rows rows, int slot) {
    for (Link link = ahead; link != null; link = link.next) {
      link.port.pushAhead(time, rows, slot);
    }
    if (hasCrowds) {
      crowds.pushAhead(time, rows, slot);
    }
  }

  void advance(long watermark) {
    for (Link link = timed; link != null; link = link.next) {
      link.port.query.advance(link.port, watermark);
    }
    if (hasSleepers) {
      sleepers.advance(watermark);
    }
    if (hasCrowds) {
      crowds.advance(watermark);
    }
  }

  /** Makes every query hear of the next move of time. */
  void wakeAll() {
    sleepers.wakeAll();
  }

  /** Throws if a query has no room for another row that waits for its other inputs. */
  void requireRoom() {
    for (Link link = merged; link != null; link = link.next) {
      requireNonNull(link.port.query.merge()).requireRoom(link.port);
    }
  }
}
