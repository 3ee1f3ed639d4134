package io.millrace.flink.shuffle;

import io.millrace.api.Rejection;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.value.RecordCodec;
import io.millrace.runtime.value.References;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Batches as bytes, on the wire and in checkpoints. Words are copied in bulk, and a text that a
 * batch repeats is written once. One thread uses each.
 */
public final class BatchCodec {
  /** A text is remembered at the place that its hash gives, which fits in a byte. */
  private static final int PLACES = 128;

  private static final int NEW_TEXT = PLACES;
  private static final int OTHER = PLACES + 1;
  private static final List<Progress.State> STATES = List.of(Progress.State.values());

  private final @Nullable String[] recent = new String[PLACES];
  private ByteBuffer bytes = ByteBuffer.allocate(0);

  public void write(Batch batch, DataOutput out) throws IOException {
    Shape shape = batch.rows.shape();
    out.writeInt(batch.input);
    out.writeInt(batch.shard);
    out.writeInt(shape.words());
    out.writeInt(shape.refs());
    out.writeInt(batch.size);
    write(batch.progress, out);
    writeWords(batch.times, batch.size, out);
    writeWords(batch.orders, batch.size, out);
    out.write(batch.signs, 0, batch.size);
    writeWords(batch.rows.words, batch.size * shape.words(), out);
    writeRefs(batch.rows.refs, batch.size * shape.refs(), out);
    out.writeInt(batch.rejections.size());
    for (Rejection rejection : batch.rejections) {
      RecordCodec.write(out, rejection);
    }
    out.writeInt(batch.parts.size());
    for (String part : batch.parts) {
      References.writeText(out, part);
    }
  }

  public Batch read(DataInput in) throws IOException {
    int input = in.readInt();
    int shard = in.readInt();
    Shape shape = new Shape(in.readInt(), in.readInt());
    Batch batch = new Batch(input, shard, shape, in.readInt());
    batch.size = batch.times.length;
    batch.progress = readProgress(in);
    readWords(batch.times, in);
    readWords(batch.orders, in);
    in.readFully(batch.signs);
    readWords(batch.rows.words, in);
    readRefs(batch.rows.refs, in);
    List<Rejection> rejections = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      rejections.add(RecordCodec.read(in, Rejection.class));
    }
    batch.rejections = rejections;
    List<String> parts = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      parts.add(References.readText(in));
    }
    batch.parts = parts;
    return batch;
  }

  private static void write(Progress progress, DataOutput out) throws IOException {
    out.writeInt(progress.sender());
    out.writeInt(progress.senders());
    out.writeLong(progress.watermark());
    out.writeLong(progress.greatest());
    out.writeByte(STATES.indexOf(progress.state()));
  }

  private static Progress readProgress(DataInput in) throws IOException {
    return new Progress(
        in.readInt(), in.readInt(), in.readLong(), in.readLong(), STATES.get(in.readByte()));
  }

  private void writeWords(long[] words, int count, DataOutput out) throws IOException {
    roomFor(count).asLongBuffer().put(words, 0, count);
    out.write(bytes.array(), 0, count * Long.BYTES);
  }

  private void readWords(long[] words, DataInput in) throws IOException {
    in.readFully(roomFor(words.length).array(), 0, words.length * Long.BYTES);
    bytes.asLongBuffer().get(words);
  }

  private ByteBuffer roomFor(int words) {
    int needed = Math.multiplyExact(words, Long.BYTES);
    if (bytes.capacity() < needed) {
      bytes = ByteBuffer.allocate(needed).order(ByteOrder.LITTLE_ENDIAN);
    }
    return bytes;
  }

  private void writeRefs(@Nullable Object[] refs, int count, DataOutput out) throws IOException {
    Arrays.fill(recent, null);
    for (int i = 0; i < count; i++) {
      if (!(refs[i] instanceof String text)) {
        out.writeByte(OTHER);
        References.write(out, refs[i]);
      } else if (text.equals(recent[placeOf(text)])) {
        out.writeByte(placeOf(text));
      } else {
        recent[placeOf(text)] = text;
        out.writeByte(NEW_TEXT);
        References.writeText(out, text);
      }
    }
  }

  private void readRefs(@Nullable Object[] refs, DataInput in) throws IOException {
    for (int i = 0; i < refs.length; i++) {
      int form = in.readUnsignedByte();
      if (form == NEW_TEXT) {
        String text = References.readText(in);
        recent[placeOf(text)] = text;
        refs[i] = text;
      } else {
        refs[i] = form == OTHER ? References.read(in) : recent[form];
      }
    }
  }

  private static int placeOf(String text) {
    return text.hashCode() & (PLACES - 1);
  }
}
