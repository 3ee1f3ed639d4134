package io.millrace.runtime.checkpoint;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Persistent;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.value.References;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes one state. A row goes field by field, so nothing of its layout shows.
 *
 * <p>The state of an operator that can run as shards consists of lists, and of numbers that say how
 * they combine. So it can be divided by key ({@link Share}), and added up again ({@link Addend}).
 */
public sealed class StateOutput extends DataOutputStream permits Share, Addend {
  /** Writes an entry of a list. It may be called later, and more than once. */
  public interface Entry {
    void write(int index) throws IOException;
  }

  private final Map<Role, StoredField[]> fields = new EnumMap<>(Role.class);
  private final ByteArrayOutputStream object = new ByteArrayOutputStream();
  private final DataOutputStream toObject = new DataOutputStream(object);

  StateOutput(OutputStream bytes, List<StoredRow> rows) {
    super(bytes);
    for (StoredRow row : rows) {
      fields.put(row.role(), row.fields().toArray(StoredField[]::new));
    }
  }

  StateOutput(OutputStream bytes) {
    super(bytes);
  }

  /** Writes a number of which the least counts, if each shard has one. */
  public void writeLeast(long value) throws IOException {
    writeLong(value);
  }

  /** Writes a number of which the greatest counts. */
  public void writeGreatest(long value) throws IOException {
    writeLong(value);
  }

  /** Writes how many these entries are, and no more. */
  public void writeCount(int count, Entry entry) throws IOException {
    writeInt(count);
  }

  /** Writes the count, then the entries. Only those of one key have an order. */
  public final void writeEach(int count, Entry entry) throws IOException {
    writeEach(count, index -> 0, entry);
  }

  /** The same for entries that are in the order of their times. */
  public void writeEach(int count, IntToLongFunction timeOf, Entry entry) throws IOException {
    writeInt(count);
    for (int i = 0; i < count; i++) {
      entry.write(i);
    }
  }

  public void writeRow(Role role, Rows rows, int slot) throws IOException {
    Shape shape = rows.shape();
    int firstWord = slot * shape.words();
    int firstRef = slot * shape.refs();
    for (StoredField field : requireNonNull(fields.get(role))) {
      if (field.nullMask() != 0) {
        boolean isNull = (rows.words[firstWord + field.nullWord()] & field.nullMask()) != 0;
        writeBoolean(isNull);
        if (isNull) {
          continue;
        }
      }
      for (int i = 0; i < field.words(); i++) {
        writeLong(rows.words[firstWord + field.word() + i]);
      }
      for (int i = 0; i < field.refs(); i++) {
        Object value = rows.refs[firstRef + field.ref() + i];
        if (field.holder() == null) {
          References.write(this, value);
        } else {
          writeObject((Persistent) value);
        }
      }
    }
  }

  /** Its length comes first, so that a program without this accumulator can skip it. */
  private void writeObject(@Nullable Persistent accumulator) throws IOException {
    if (accumulator == null) {
      writeInt(-1);
      return;
    }
    object.reset();
    accumulator.save(toObject);
    writeInt(object.size());
    object.writeTo(this);
  }

  public void writeText(String text) throws IOException {
    References.writeText(this, text);
  }

  public void writeByteArray(byte @Nullable [] bytes) throws IOException {
    writeInt(bytes == null ? -1 : bytes.length);
    if (bytes != null) {
      write(bytes);
    }
  }
}
