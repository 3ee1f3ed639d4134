package io.millrace.runtime.checkpoint;

import io.millrace.runtime.value.References;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One state, with what is needed to understand it. Its bytes are stored, or else are made from the
 * running state when they are asked for.
 */
public final class Frame {
  /** Writes a running state, and leaves it as it is. */
  public interface Saver {
    void save(StateOutput out) throws IOException;
  }

  private final Label label;
  private final Map<Role, List<SavedField>> fields;
  private final List<StoredRow> rows;
  private final @Nullable Saver saver;
  private final List<Blocks.Block> blocks;

  private Frame(
      Label label,
      Map<Role, List<SavedField>> fields,
      List<StoredRow> rows,
      @Nullable Saver saver,
      List<Blocks.Block> blocks) {
    this.label = label;
    this.fields = fields;
    this.rows = rows;
    this.saver = saver;
    this.blocks = blocks;
  }

  public static Frame of(Label label, Saver saver) {
    return of(label, List.of(), saver);
  }

  public static Frame of(Label label, List<StoredRow> rows, Saver saver) {
    Map<Role, List<SavedField>> fields = new EnumMap<>(Role.class);
    for (StoredRow row : rows) {
      fields.put(row.role(), row.fields().stream().map(StoredField::saved).toList());
    }
    return new Frame(label, fields, rows, saver, List.of());
  }

  public Label label() {
    return label;
  }

  public boolean has(Role role) {
    return fields.containsKey(role);
  }

  /** Whether it has every field of such rows. */
  public boolean fills(StoredRow wanted) {
    return has(wanted.role())
        && wanted.fields().stream().allMatch(field -> has(wanted.role(), field));
  }

  /** Whether such rows are the saved ones with more columns, which may be NULL. */
  public boolean widensTo(StoredRow wanted) {
    return wanted.fields().stream().allMatch(field -> field.nullable() || has(wanted.role(), field))
        && saved(wanted.role()).stream()
            .allMatch(field -> wanted.fields().stream().anyMatch(field::fits));
  }

  private boolean has(Role role, StoredField wanted) {
    return saved(role).stream().anyMatch(field -> field.fits(wanted));
  }

  private List<SavedField> saved(Role role) {
    return fields.getOrDefault(role, List.of());
  }

  public StateInput open() throws IOException {
    return open(List.of());
  }

  public StateInput open(List<StoredRow> wanted) throws IOException {
    return open(wanted, Frame.class.getClassLoader());
  }

  /** Takes the loader that knows the accumulators. */
  public StateInput open(List<StoredRow> wanted, ClassLoader classes) throws IOException {
    List<Blocks.Block> all = new ArrayList<>(blocks);
    if (saver != null) {
      writeBody(new Blocks.Writer((bytes, length) -> all.add(Blocks.copyOf(bytes, length))));
    }
    return new StateInput(new Blocks.Reader(all), fields, wanted, classes);
  }

  void writeBody(Blocks.Writer out) throws IOException {
    if (saver != null) {
      saver.save(new StateOutput(out, rows));
    }
    for (Blocks.Block block : blocks) {
      out.write(block.read());
    }
    out.endBlock();
  }

  void writeHeader(DataOutput out) throws IOException {
    References.writeText(out, label.kind());
    References.writeText(out, label.name());
    out.writeLong(label.fingerprint());
    out.writeLong(label.revision());
    out.writeBoolean(label.isHistory());
    out.writeByte(fields.size());
    for (Map.Entry<Role, List<SavedField>> row : fields.entrySet()) {
      out.writeUTF(row.getKey().name());
      out.writeInt(row.getValue().size());
      for (SavedField field : row.getValue()) {
        field.write(out);
      }
    }
  }

  static Frame read(DataInput header, List<Blocks.Block> body) throws IOException {
    Label label =
        new Label(
            References.readText(header),
            References.readText(header),
            header.readLong(),
            header.readLong(),
            header.readBoolean());
    Map<Role, List<SavedField>> fields = new EnumMap<>(Role.class);
    for (int roles = header.readByte(); roles > 0; roles--) {
      List<SavedField> row = new ArrayList<>();
      fields.put(Role.valueOf(header.readUTF()), row);
      for (int left = header.readInt(); left > 0; left--) {
        row.add(SavedField.read(header));
      }
    }
    return new Frame(label, fields, List.of(), null, body);
  }
}
