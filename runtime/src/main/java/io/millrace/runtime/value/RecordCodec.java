package io.millrace.runtime.value;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads records whose components are records, enums, lists, maps and boxed carriers. A
 * component declared as Object is a boxed carrier or a {@link io.millrace.api.Type}.
 */
public final class RecordCodec {
  private RecordCodec() {}

  public static void write(DataOutput out, Record value) throws IOException {
    try {
      write(out, value.getClass(), value);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  public static <T extends Record> T read(DataInput in, Class<T> type) throws IOException {
    try {
      return type.cast(requireNonNull(read(in, (Type) type)));
    } catch (ReflectiveOperationException | RuntimeException e) {
      throw new IOException("the data is damaged", e);
    }
  }

  private static void write(DataOutput out, Type type, @Nullable Object value)
      throws IOException, ReflectiveOperationException {
    out.writeByte(value == null ? 0 : value instanceof Record ? 2 : 1);
    if (value instanceof Record) {
      for (RecordComponent component : value.getClass().getRecordComponents()) {
        write(out, component.getGenericType(), component.getAccessor().invoke(value));
      }
    } else if (value instanceof Enum<?> constant) {
      out.writeUTF(constant.name());
    } else if (value instanceof List<?> list && type instanceof ParameterizedType generic) {
      out.writeInt(list.size());
      for (Object element : list) {
        write(out, generic.getActualTypeArguments()[0], element);
      }
    } else if (value != null) {
      References.write(out, value);
    }
  }

  private static @Nullable Object read(DataInput in, Type type)
      throws IOException, ReflectiveOperationException {
    int form = in.readByte();
    if (form == 0) {
      return null;
    } else if (form == 2) {
      return readRecord(in, type == Object.class ? io.millrace.api.Type.class : (Class<?>) type);
    } else if (type instanceof Class<?> plain && plain.isEnum()) {
      return plain.getField(in.readUTF()).get(null);
    } else if (type instanceof ParameterizedType generic && generic.getRawType() == List.class) {
      List<@Nullable Object> list = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        list.add(read(in, generic.getActualTypeArguments()[0]));
      }
      return Collections.unmodifiableList(list);
    }
    return References.read(in);
  }

  private static Object readRecord(DataInput in, Class<?> type)
      throws IOException, ReflectiveOperationException {
    RecordComponent[] components = type.getRecordComponents();
    Class<?>[] types = new Class<?>[components.length];
    @Nullable Object[] values = new Object[components.length];
    for (int i = 0; i < components.length; i++) {
      types[i] = components[i].getType();
      values[i] = read(in, components[i].getGenericType());
    }
    return type.getConstructor(types).newInstance(values);
  }
}
