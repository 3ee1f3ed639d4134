package io.millrace.connector.file;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The bytes that sources and sinks of files put in a checkpoint. They begin with a version. */
final class Saved {
  private static final int VERSION = 1;

  /** Writes what a checkpoint is to hold. */
  interface Contents {
    void writeTo(DataOutput out) throws IOException;
  }

  private Saved() {}

  static byte[] encode(Contents contents) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeByte(VERSION);
      contents.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static DataInput decode(byte[] saved) throws IOException {
    DataInput in = new DataInputStream(new ByteArrayInputStream(saved));
    if (in.readByte() != VERSION) {
      throw new IOException("its state was saved by a later version of Millrace");
    }
    return in;
  }
}
