package io.millrace.runtime.engine;

import io.millrace.runtime.row.Rows;
import java.util.stream.Stream;

/**
 * The queries that read one stream. The arrays are replaced, so a listener may add or remove one.
 */
final class Readers {
  /** Those that take rows in time order. */
  Port[] ordered = {};

  /** Those that take each row of a stream as it comes, and for which no row is late. */
  private Port[] unordered = {};

  void add(Port port) {
    if (port.query.definition.needsOrder() || port.channel.definition.isTimeless()) {
      ordered = Stream.concat(Stream.of(ordered), Stream.of(port)).toArray(Port[]::new);
    } else {
      unordered = Stream.concat(Stream.of(unordered), Stream.of(port)).toArray(Port[]::new);
    }
  }

  void remove(Port port) {
    ordered = Stream.of(ordered).filter(other -> other != port).toArray(Port[]::new);
    unordered = Stream.of(unordered).filter(other -> other != port).toArray(Port[]::new);
  }

  void pushUnordered(long time, Rows rows, int slot) {
    for (Port port : unordered) {
      port.push(time, 1, rows, slot);
    }
  }

  void pushOrdered(long time, int sign, Rows rows, int slot) {
    for (Port port : ordered) {
      port.push(time, sign, rows, slot);
    }
  }

  void advance(long watermark) {
    for (Port port : ordered) {
      port.query.advance(port, watermark);
    }
  }

  void ended() {
    for (Port port : ordered) {
      port.query.inputEnded();
    }
  }

  /** Throws if a query has no room for another row that waits for its other inputs. */
  void requireRoom() {
    for (Port port : ordered) {
      port.query.requireRoom(port);
    }
  }
}
