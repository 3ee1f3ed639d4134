package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.MillraceException;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.state.RowQueue;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Puts the rows of a query's inputs in one time order. A row goes on once every other input has
 * reached its time; an input that has ended holds nothing back.
 */
final class Merge {
  /** The query behind the merge. */
  interface Target {
    void accept(Port port, long time, int sign, Rows rows, int slot);

    void advance(long watermark);
  }

  private static final class Lane {
    final Port port;
    final RowQueue waiting;

    /** The sign of each waiting row, in the place of its time. */
    final RowQueue signs;

    long watermark = Ticks.DAWN;

    Lane(Port port, Memory memory) {
      this.port = port;
      waiting = new RowQueue(port.layout.shape(), memory);
      signs = new RowQueue(Shape.EMPTY, memory);
    }
  }

  private final Lane[] lanes;
  private final Target target;

  /** Of the rows of one input that wait. */
  private final long mostBytes;

  private int waiting;

  /** A time that every input has reached. */
  private long passed = Ticks.DAWN;

  /** The ports with event time come first among the query's inputs. */
  Merge(List<Port> ports, Target target, long mostBytes) {
    this.mostBytes = mostBytes;
    this.target = target;
    Memory unlimited = new Memory(Long.MAX_VALUE);
    lanes = ports.stream().map(port -> new Lane(port, unlimited)).toArray(Lane[]::new);
  }

  void push(Port port, long time, int sign, Rows rows, int slot) {
    Lane lane = lanes[port.index];
    lane.watermark = time;
    if (time == passed && waiting == 0) {
      target.accept(port, time, sign, rows, slot);
      return;
    }
    long safe = watermark();
    passed = safe;
    release(safe);
    if (time <= safe) {
      target.accept(port, time, sign, rows, slot);
    } else {
      lane.waiting.add(time, rows, slot);
      lane.signs.add(sign);
      waiting++;
      target.advance(safe);
    }
  }

  void advance(Port port, long watermark) {
    lanes[port.index].watermark = watermark;
    advance();
  }

  /** Once all inputs have ended, time is for the caller to move. */
  void advance() {
    long safe = watermark();
    release(safe);
    if (safe != Ticks.NEVER) {
      target.advance(safe);
    }
  }

  private long watermark() {
    long least = Ticks.NEVER;
    for (Lane lane : lanes) {
      if (!lane.port.channel.hasEnded()) {
        least = Math.min(least, lane.watermark);
      }
    }
    return least;
  }

  private void release(long safe) {
    while (waiting > 0) {
      Lane first = null;
      for (Lane lane : lanes) {
        if (!lane.waiting.isEmpty()
            && (first == null || lane.waiting.time(0) < first.waiting.time(0))) {
          first = lane;
        }
      }
      RowQueue queue = requireNonNull(first).waiting;
      if (queue.time(0) > safe) {
        return;
      }
      target.accept(
          first.port, queue.time(0), (int) first.signs.time(0), queue.rows, queue.slot(0));
      queue.removeFirst();
      first.signs.removeFirst();
      waiting--;
    }
  }

  /** Throws if there is no room for another row of that input to wait. */
  void requireRoom(Port port) {
    if (waiting > 0 && port.channel.hasEventTime() && bytesWaiting(port) > mostBytes) {
      throw new MillraceException(
          "the row was not taken: query %s holds too many rows of %s while it waits for %s; send"
                  .formatted(
                      port.query.definition.name(), port.channel.definition.name(), slowest())
              + " that stream a row or a heartbeat",
          null);
    }
  }

  /** The estimated bytes of one input's rows that wait for the others. */
  long bytesWaiting(Port port) {
    return lanes[port.index].waiting.size()
        * (port.layout.shape().estimatedBytes() + 2 * Long.BYTES);
  }

  /** The name of the input that is furthest behind. */
  String slowest() {
    return Stream.of(lanes)
        .filter(lane -> !lane.port.channel.hasEnded())
        .min(Comparator.comparingLong(lane -> lane.watermark))
        .orElseThrow()
        .port
        .channel
        .definition
        .name();
  }

  void save(StateOutput out, Port port) throws IOException {
    Lane lane = lanes[port.index];
    out.writeLong(lane.watermark);
    out.writeInt(lane.waiting.size());
    for (int i = 0; i < lane.waiting.size(); i++) {
      out.writeByte((int) lane.signs.time(i));
      out.writeLong(lane.waiting.time(i));
      out.writeRow(Role.ROW, lane.waiting.rows, lane.waiting.slot(i));
    }
  }

  void restore(StateInput in, Port port) throws IOException {
    Lane lane = lanes[port.index];
    lane.watermark = in.readLong();
    for (int left = in.readInt(); left > 0; left--) {
      lane.signs.add(in.readByte());
      in.readRow(Role.ROW, lane.waiting.rows, lane.waiting.add(in.readLong()));
      waiting++;
    }
  }
}
