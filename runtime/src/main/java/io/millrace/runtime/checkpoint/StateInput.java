package io.millrace.runtime.checkpoint;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Persistent;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.value.References;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads one state. Each saved field goes to the fields of the same meaning, if the program still
 * has any, and a field that was not saved is NULL.
 */
public final class StateInput extends DataInputStream {
  private record Route(
      SavedField saved,
      List<StoredField> targets,
      @Nullable Constructor<? extends Persistent> maker) {}

  private final Map<Role, Route[]> routes = new EnumMap<>(Role.class);
  private final Map<Role, StoredField[]> missing = new EnumMap<>(Role.class);

  StateInput(
      InputStream bytes,
      Map<Role, List<SavedField>> saved,
      List<StoredRow> wanted,
      ClassLoader classes)
      throws IOException {
    super(bytes);
    for (StoredRow row : wanted) {
      List<StoredField> left = new ArrayList<>(row.fields());
      List<Route> found = new ArrayList<>();
      for (SavedField field : saved.getOrDefault(row.role(), List.of())) {
        List<StoredField> targets = left.stream().filter(field::fits).toList();
        left.removeIf(field::fits);
        String holder = targets.isEmpty() ? null : targets.get(0).holder();
        found.add(new Route(field, targets, holder == null ? null : maker(holder, classes)));
      }
      routes.put(row.role(), found.toArray(Route[]::new));
      missing.put(row.role(), left.toArray(StoredField[]::new));
    }
  }

  private static Constructor<? extends Persistent> maker(String name, ClassLoader classes)
      throws IOException {
    try {
      return Class.forName(name, true, classes).asSubclass(Persistent.class).getConstructor();
    } catch (ReflectiveOperationException | ClassCastException e) {
      throw new IOException("the state of a " + name + " cannot be restored", e);
    }
  }

  public void readRow(Role role, Rows rows, int slot) throws IOException {
    Shape shape = rows.shape();
    int firstWord = slot * shape.words();
    int firstRef = slot * shape.refs();
    rows.clear(slot);
    for (Route route : requireNonNull(routes.get(role))) {
      List<StoredField> targets = route.targets;
      if (route.saved.hasFlag() && readBoolean()) {
        for (int t = 0; t < targets.size(); t++) {
          setNull(targets.get(t), rows, firstWord);
        }
        continue;
      }
      for (int i = 0; i < route.saved.words(); i++) {
        long word = readLong();
        for (int t = 0; t < targets.size(); t++) {
          rows.words[firstWord + targets.get(t).word() + i] = word;
        }
      }
      for (int i = 0; i < route.saved.refs(); i++) {
        byte[] object = route.saved.isObject() ? readByteArray() : null;
        Object value = route.saved.isObject() ? null : References.read(this);
        for (int t = 0; t < targets.size(); t++) {
          rows.refs[firstRef + targets.get(t).ref() + i] =
              object == null ? value : make(route, object);
        }
      }
    }
    for (StoredField field : requireNonNull(missing.get(role))) {
      setNull(field, rows, firstWord);
    }
  }

  private static void setNull(StoredField field, Rows rows, int firstWord) {
    if (field.nullMask() != 0) {
      rows.words[firstWord + field.nullWord()] |= field.nullMask();
    }
  }

  private static Persistent make(Route route, byte[] bytes) throws IOException {
    try {
      Persistent accumulator = requireNonNull(route.maker).newInstance();
      accumulator.restore(new DataInputStream(new ByteArrayInputStream(bytes)));
      return accumulator;
    } catch (ReflectiveOperationException e) {
      throw new IOException("an aggregate cannot be made", e);
    }
  }

  public String readText() throws IOException {
    return References.readText(this);
  }

  public byte @Nullable [] readByteArray() throws IOException {
    int length = readInt();
    if (length < 0) {
      return null;
    }
    byte[] bytes = new byte[length];
    readFully(bytes);
    return bytes;
  }
}
