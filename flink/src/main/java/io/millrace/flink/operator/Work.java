package io.millrace.flink.operator;

import io.millrace.api.Account;
import io.millrace.api.Rejection;
import io.millrace.flink.shuffle.RowTarget;
import io.millrace.runtime.state.Memory;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one shard of a station does with its rows. */
public interface Work extends RowTarget {
  /** Makes the work of each shard. */
  interface Recipe extends Serializable {
    /** Takes what {@link #save} wrote, if anything. */
    Work make(Host host, @Nullable DataInputStream saved) throws IOException;
  }

  /**
   * What the shards of one task share.
   *
   * @param results takes each row with the number of its output
   */
  record Host(
      Blueprint blueprint, Memory memory, RowTarget results, Consumer<Rejection> rejections) {}

  /** Gives all results before the watermark. */
  void advance(long watermark);

  /** A time that no later result is below, given the watermark of the inputs. */
  default long watermark(long ofInputs) {
    return ofInputs;
  }

  /** Moves processing time. */
  default void tick() {}

  /** Takes a row for {@code rejected_rows}. */
  default void hear(Rejection rejection) {}

  /** Says where the input ends. The rows that were still waiting follow, and then {@link #end}. */
  void stopAt(long greatest);

  void end();

  Account account();

  /** Gives the results that it would not save. */
  default void prepareToSave() {}

  void save(DataOutputStream out) throws IOException;
}
