package io.millrace.runtime.operator;

import io.millrace.api.Persistent;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.value.Binary;
import io.millrace.runtime.value.References;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * The first phase of an aggregate without GROUP BY. As each slice of time ends, it gives one row: a
 * VARBINARY of its shard's accumulators, for {@link SliceAggregation#absorb}.
 */
public abstract class PartialAggregation extends Presummary {
  /** One shard's share of a slice. */
  record Part(long sliceEnd, Rows accumulators) {}

  private final Rows packed = new Rows(new Shape(0, 1), 1);

  protected PartialAggregation(Stage stage, Aggregation.Shapes shapes, Schedule schedule) {
    super(stage, shapes, schedule);
  }

  /** Generated: carries a row onward. */
  protected abstract void emit(Rows rows, int slot, int sign);

  /** Gives its slices before they end, so that the second phase has all the state. */
  public final void flush() {
    closeAll();
  }

  @Override
  final void handOn(Slice slice, int group) {
    try {
      packed.refs[0] = pack(slice.end, slice.partials, group);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    slice.partials.clear(group);
    emit(packed, 0, 1);
  }

  private static String pack(long sliceEnd, Rows partials, int slot) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutput out = new DataOutputStream(bytes);
    Shape shape = partials.shape();
    for (int i = 0; i < shape.words(); i++) {
      out.writeLong(partials.words[slot * shape.words() + i]);
    }
    for (int i = 0; i < shape.refs(); i++) {
      Object held = partials.refs[slot * shape.refs() + i];
      out.writeBoolean(held instanceof Persistent);
      if (held instanceof Persistent accumulator) {
        out.writeUTF(accumulator.getClass().getName());
        accumulator.save(out);
      } else {
        References.write(out, held);
      }
    }
    out.writeLong(sliceEnd);
    return Binary.of(bytes.toByteArray());
  }

  static Part unpack(String packed, SliceAggregation whole) {
    Shape shape = whole.partials.shape();
    DataInput in = new DataInputStream(new ByteArrayInputStream(Binary.toBytes(packed)));
    Rows partials = new Rows(shape, 1);
    try {
      for (int i = 0; i < shape.words(); i++) {
        partials.words[i] = in.readLong();
      }
      for (int i = 0; i < shape.refs(); i++) {
        partials.refs[i] = readReference(in, whole.getClass().getClassLoader());
      }
      return new Part(in.readLong(), partials);
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("an aggregate cannot be read back from what it saved", e);
    }
  }

  private static @Nullable Object readReference(DataInput in, ClassLoader classes)
      throws IOException, ReflectiveOperationException {
    if (!in.readBoolean()) {
      return References.read(in);
    }
    Persistent accumulator =
        Class.forName(in.readUTF(), false, classes)
            .asSubclass(Persistent.class)
            .getConstructor()
            .newInstance();
    accumulator.restore(in);
    return accumulator;
  }
}
