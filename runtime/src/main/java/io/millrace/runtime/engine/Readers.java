package io.millrace.runtime.engine;

import io.millrace.runtime.program.QueryDefinition.Delivery;
import io.millrace.runtime.row.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The queries that read one stream. The lists are immutable, so a listener may add or remove one,
 * and linked, since most have one member and a counted loop costs more than that to set up.
 */
final class Readers implements Reorder.Target {
  private record Link(Port port, @Nullable Link next) {}

  private final List<Port> ports = new ArrayList<>();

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
    relink();
  }

  void remove(Port port) {
    ports.remove(port);
    relink();
  }

  /** The only reader, if there is just one and it takes each row as it is, with no merge. */
  @Nullable Port sole() {
    return ports.size() == 1 && ports.get(0).isDirect() ? ports.get(0) : null;
  }

  private void relink() {
    ordered = link(port -> port.delivery == Delivery.ORDERED);
    unordered = link(port -> port.delivery == Delivery.UNORDERED);
    ahead = link(port -> port.delivery == Delivery.AHEAD);
    timed = link(Port::needsOrder);
    merged = link(port -> port.delivery == Delivery.ORDERED && port.query.merges());
  }

  private @Nullable Link link(Predicate<Port> belongs) {
    Link first = null;
    for (int i = ports.size() - 1; i >= 0; i--) {
      first = belongs.test(ports.get(i)) ? new Link(ports.get(i), first) : first;
    }
    return first;
  }

  List<Port> ports() {
    return List.copyOf(ports);
  }

  boolean needOrder() {
    return timed != null;
  }

  boolean takeRowsInOrder() {
    return ordered != null;
  }

  boolean takeRowsAhead() {
    return ahead != null;
  }

  void pushUnordered(long time, Rows rows, int slot) {
    for (Link link = unordered; link != null; link = link.next) {
      link.port.push(time, 1, rows, slot);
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
  }

  void pushAhead(long time, Rows rows, int slot) {
    for (Link link = ahead; link != null; link = link.next) {
      link.port.pushAhead(time, rows, slot);
    }
  }

  void advance(long watermark) {
    for (Link link = timed; link != null; link = link.next) {
      link.port.query.advance(link.port, watermark);
    }
  }

  /** Throws if a query has no room for another row that waits for its other inputs. */
  void requireRoom() {
    for (Link link = merged; link != null; link = link.next) {
      link.port.query.requireRoom(link.port);
    }
  }
}
