package io.millrace.runtime.value;

import static java.lang.invoke.MethodType.methodType;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes and reads what rows hold by reference: boxed carriers. */
public final class References {
  /** The first byte of a value is its place here. Stored state depends on this order. */
  private static final List<Class<?>> TAGS =
      List.of(
          Void.class,
          String.class,
          Boolean.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigDecimal.class,
          List.class,
          Map.class);

  /** writeUTF keeps unpaired surrogates, but takes 65,535 bytes at most, and 3 for some chars. */
  private static final int TEXT_PIECE = 20_000;

  private References() {}

  public static void write(DataOutput out, @Nullable Object value) throws IOException {
    int tag = 0;
    while (value != null && !TAGS.get(tag).isInstance(value)) {
      if (++tag == TAGS.size()) {
        throw new IOException("the state of a " + value.getClass().getName() + " cannot be saved");
      }
    }
    out.writeByte(tag);
    if (value instanceof String text) {
      writeText(out, text);

    } else if (value instanceof BigDecimal decimal) {
      out.writeUTF(decimal.toString());
    } else if (value instanceof List<?> list) {
      out.writeInt(list.size());
      for (Object element : list) {
        write(out, element);
      }
    } else if (value instanceof Map<?, ?> map) {
      out.writeInt(map.size() * 2);
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        write(out, entry.getKey());
        write(out, entry.getValue());
      }
    } else if (value != null) {
      out.writeLong(primitive(tag).word(value));
    }
  }

  public static @Nullable Object read(DataInput in) throws IOException {
    int tag = in.readUnsignedByte();
    if (tag >= TAGS.size()) {
      throw new IOException("the state is damaged: unknown tag " + tag);
    }
    Class<?> type = TAGS.get(tag);
    if (type == String.class) {
      return readText(in);

    } else if (type == BigDecimal.class) {
      return new BigDecimal(in.readUTF());
    } else if (type == List.class || type == Map.class) {
      List<@Nullable Object> elements = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        elements.add(read(in));
      }
      return type == List.class ? Nested.list(elements) : Nested.map(elements.toArray());
    }
    return type == Void.class ? null : primitive(tag).box(in.readLong());
  }

  private static Carrier primitive(int tag) {
    return Carrier.ofJava(methodType(TAGS.get(tag)).unwrap().returnType());
  }

  public static void writeText(DataOutput out, String text) throws IOException {
    for (int from = 0; from <= text.length(); from += TEXT_PIECE) {
      out.writeUTF(text.substring(from, Math.min(text.length(), from + TEXT_PIECE)));
    }
  }

  public static String readText(DataInput in) throws IOException {
    String piece = in.readUTF();
    if (piece.length() < TEXT_PIECE) {
      return piece;
    }
    StringBuilder text = new StringBuilder(piece);
    while (piece.length() == TEXT_PIECE) {
      piece = in.readUTF();
      text.append(piece);
    }
    return text.toString();
  }
}
