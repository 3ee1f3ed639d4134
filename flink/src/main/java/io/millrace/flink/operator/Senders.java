package io.millrace.flink.operator;

import io.millrace.flink.shuffle.Batch;
import io.millrace.flink.shuffle.Progress;
import io.millrace.runtime.value.Ticks;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far a station's senders have come. Their number can change with a restart, so only what holds
 * for a whole input is saved, and time stands still until each has been heard again.
 */
final class Senders {
  private final List<Station.Input> inputs;
  private final @Nullable Progress[][] heard;
  private final boolean[] hasEnded;
  private long watermark = Ticks.DAWN;
  private long greatest = Ticks.DAWN;

  /** The greatest watermark of any, which time follows when none is active. */
  private long furthest = Ticks.DAWN;

  Senders(List<Station.Input> inputs) {
    this.inputs = inputs;
    heard = new Progress[inputs.size()][1];
    hasEnded = new boolean[inputs.size()];
  }

  void note(int input, Progress progress) {
    greatest = Math.max(greatest, progress.greatest());
    if (input == Batch.NO_INPUT) {
      return;
    }
    if (heard[input].length != progress.senders()) {
      heard[input] = new Progress[progress.senders()];
    }
    heard[input][progress.sender()] = progress;
    if (progress.state() == Progress.State.ENDED) {
      hasEnded[input] |=
          Stream.of(heard[input]).allMatch(p -> p != null && p.state() == Progress.State.ENDED);
    }
    if (inputs.get(input).hold() == Station.Hold.TIME) {
      furthest = Math.max(furthest, progress.watermark());
    }
    if (!isLoading()) {
      watermark = Math.max(watermark, leastActive());
    }
  }

  private long leastActive() {
    long least = furthest;
    for (int input = 0; input < heard.length; input++) {
      if (inputs.get(input).hold() == Station.Hold.TIME && !hasEnded[input]) {
        for (Progress progress : heard[input]) {
          if (progress == null) {
            return Ticks.DAWN;
          } else if (progress.state() == Progress.State.ACTIVE) {
            least = Math.min(least, progress.watermark());
          }
        }
      }
    }
    return least;
  }

  /** Whether a table is still to be completed. */
  boolean isLoading() {
    for (int input = 0; input < heard.length; input++) {
      if (inputs.get(input).hold() == Station.Hold.EVERYTHING && !hasEnded[input]) {
        return true;
      }
    }
    return false;
  }

  long watermark() {
    return watermark;
  }

  long greatest() {
    return greatest;
  }

  /**
   * Rows up to this time can go on. At the watermark itself, another sender's may yet come first.
   */
  long settled() {
    boolean isAlone = heard.length == 1 && heard[0].length == 1 && heard[0][0] != null;
    return isAlone ? watermark : Ticks.minus(watermark, 1);
  }

  void save(DataOutput out) throws IOException {

    out.writeLong(watermark);
    out.writeLong(greatest);
    out.writeLong(furthest);
    for (boolean ended : hasEnded) {
      out.writeBoolean(ended);
    }
  }

  void restore(DataInput in) throws IOException {
    watermark = Math.max(watermark, in.readLong());
    greatest = Math.max(greatest, in.readLong());
    furthest = Math.max(furthest, in.readLong());
    for (int input = 0; input < hasEnded.length; input++) {
      hasEnded[input] |= in.readBoolean();
    }
  }
}
