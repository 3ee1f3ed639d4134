package io.millrace.runtime.function.aggregate;

import io.millrace.api.Persistent;
import io.millrace.runtime.function.Sized;
import io.millrace.runtime.value.References;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.datasketches.hll.HllUnion;
import org.apache.datasketches.hll.TgtHllType;

/** A DataSketches HLL sketch, apart from its accumulator so that it is loaded only when used. */
final class HyperLogLog implements Persistent, Sized {
  /** 4,096 registers, for a standard error of 1.6%. */
  private static final int LOG_REGISTERS = 12;

  private final HllUnion union = new HllUnion(LOG_REGISTERS);

  void add(long key) {
    union.update(key);
  }

  void add(Object value) {
    if (value instanceof String text) {
      // The sketch would pass over an empty string.
      union.update(text.concat(".").toCharArray());
      return;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      References.write(new DataOutputStream(bytes), value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    union.update(bytes.toByteArray());
  }

  void addAll(HyperLogLog other) {
    union.update(other.union.getResult(TgtHllType.HLL_8));
  }

  /** The composite estimate reads only the registers; the default one depends on arrival order. */
  long estimate() {
    return Math.round(union.getCompositeEstimate());
  }

  @Override
  public long estimatedBytes() {
    return 120L + union.getUpdatableSerializationBytes();
  }

  @Override
  public void save(DataOutput out) throws IOException {
    byte[] bytes = union.toCompactByteArray();
    out.writeChar(bytes.length);
    out.write(bytes);
  }

  @Override
  public void restore(DataInput in) throws IOException {
    byte[] bytes = new byte[in.readChar()];
    in.readFully(bytes);
    union.update(HllUnion.heapify(bytes).getResult(TgtHllType.HLL_8));
  }
}
