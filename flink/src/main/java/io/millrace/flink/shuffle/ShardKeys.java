package io.millrace.flink.shuffle;

import java.util.BitSet;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/** Gives the batches of shard n a key that Flink puts in key group n. */
public final class ShardKeys implements KeySelector<Batch, Integer> {
  private static final long serialVersionUID = 1;

  private final Integer[] keys;

  public ShardKeys(int shards) {
    keys = new Integer[shards];
    BitSet found = new BitSet();
    for (int key = 0; found.nextClearBit(0) < shards; key++) {
      int group = KeyGroupRangeAssignment.assignToKeyGroup(key, shards);
      found.set(group);
      keys[group] = key;
    }
  }

  @Override
  public Integer getKey(Batch batch) {
    return keys[batch.shard];
  }
}
