package io.millrace.flink.shuffle;

import io.millrace.runtime.row.Shape;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** {@link BatchCodec}, as Flink wants it. */
public final class BatchSerializer extends TypeSerializer<Batch> {
  private static final long serialVersionUID = 1;

  private transient @Nullable BatchCodec codec;

  private BatchCodec codec() {
    if (codec == null) {
      codec = new BatchCodec();
    }
    return codec;
  }

  @Override
  public void serialize(Batch batch, DataOutputView out) throws IOException {
    codec().write(batch, out);
  }

  @Override
  public Batch deserialize(DataInputView in) throws IOException {
    return codec().read(in);
  }

  @Override
  public Batch deserialize(Batch reuse, DataInputView in) throws IOException {
    return deserialize(in);
  }

  @Override
  public void copy(DataInputView in, DataOutputView out) throws IOException {
    serialize(deserialize(in), out);
  }

  @Override
  public Batch copy(Batch batch) {
    return batch;
  }

  @Override
  public Batch copy(Batch batch, Batch reuse) {
    return batch;
  }

  @Override
  public boolean isImmutableType() {
    return true;
  }

  @Override
  public Batch createInstance() {
    return new Batch(Batch.NO_INPUT, 0, Shape.EMPTY, 0);
  }

  @Override
  public int getLength() {
    return -1;
  }

  @Override
  public TypeSerializer<Batch> duplicate() {
    return new BatchSerializer();
  }

  @Override
  public TypeSerializerSnapshot<Batch> snapshotConfiguration() {
    return new Snapshot();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BatchSerializer;
  }

  @Override
  public int hashCode() {
    return 1;
  }

  /** The serializer has no settings. */
  public static final class Snapshot extends SimpleTypeSerializerSnapshot<Batch> {
    public Snapshot() {
      super(BatchSerializer::new);
    }
  }
}
