package io.millrace.runtime.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/** VARBINARY is held as a String of one char a byte, which is immutable, hashed and ordered. */
public final class Binary {
  private Binary() {}

  public static String of(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }

  public static byte[] toBytes(String binary) {
    return binary.getBytes(ISO_8859_1);
  }
}
