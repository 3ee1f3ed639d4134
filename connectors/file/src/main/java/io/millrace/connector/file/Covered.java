package io.millrace.connector.file;

import java.io.DataInput;
import java.io.IOException;

/**
 * How far a file or a glob that is not followed has been read.
 *
 * @param index of the file in hand
 * @param earlier the fingerprint of the names and the bytes of the files before it
 */
record Covered(int index, long earlier, Reached reached, boolean isComplete) {
  byte[] encode() {
    return Saved.encode(out -> {
      out.writeInt(index);
      out.writeLong(earlier);
      reached.write(out);
      out.writeBoolean(isComplete);
    });
  }

  static Covered decode(byte[] position) throws IOException {
    DataInput in = Saved.decode(position);
    return new Covered(in.readInt(), in.readLong(), Reached.read(in), in.readBoolean());
  }
}
