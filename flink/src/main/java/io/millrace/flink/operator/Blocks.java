package io.millrace.flink.operator;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/**
 * A block of state: a format version, the fingerprint of the program, and then whatever its owner
 * writes.
 */
final class Blocks {
  /** Raised whenever a block, a batch, or the shard of a key changes. */
  private static final int FORMAT = 1;

  interface Content {
    void write(DataOutputStream out) throws IOException;
  }

  private Blocks() {}

  static byte[] write(Blueprint blueprint, Content content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeInt(FORMAT);
    out.writeLong(blueprint.fingerprint);
    content.write(out);
    return bytes.toByteArray();
  }

  static DataInputStream open(Blueprint blueprint, byte[] block) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(block));
    if (in.readInt() != FORMAT) {
      throw new IOException("the state was written by a later version of Millrace");
    } else if (in.readLong() != blueprint.fingerprint) {
      throw new IOException(
          "the state is of other streams, queries or parameters than the job has");
    }
    return in;
  }
}
