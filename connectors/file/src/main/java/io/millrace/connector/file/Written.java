package io.millrace.connector.file;

import io.millrace.runtime.checkpoint.Disk;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/**
 * How much of an output file a checkpoint stands for.
 *
 * @param checksum of the last few of those bytes, which tell the file from another
 * @param pending what is to follow them, before it is gzipped
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Written(long length, long checksum, byte[] pending) {
  static final Written NOTHING = new Written(0, 0, new byte[0]);

  private static final int CHECKED = 1 << 12;

  boolean isEmpty() {
    return length == 0 && pending.length == 0;
  }

  Written followedBy(byte[] more) {
    return new Written(length, checksum, more);
  }

  /** Up to so many bytes of the file, once they are on the disk. */
  static Written sync(Path file, long most) throws IOException {
    Disk.sync(file);
    try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "r")) {
      return upTo(Math.min(most, bytes.length()), bytes);
    }
  }

  private static Written upTo(long length, RandomAccessFile file) throws IOException {
    byte[] last = new byte[(int) Math.min(CHECKED, length)];
    file.seek(length - last.length);
    file.readFully(last);
    CRC32C sum = new CRC32C();
    sum.update(last);
    return new Written(length, sum.getValue(), NOTHING.pending);
  }

  /** Takes away what was written after the checkpoint, which will be written again. */
  void cutBack(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new IOException(
          "the rows that it had at the checkpoint are gone; name another file to go on without them");
    }
    try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
      if (bytes.length() < length || upTo(length, bytes).checksum != checksum) {
        throw new IOException(
            "it has changed since the checkpoint; name another file to go on without its rows");
      } else if (bytes.length() > length) {
        bytes.setLength(length);
      }
    }
  }

  void write(DataOutput out) throws IOException {
    out.writeLong(length);
    out.writeLong(checksum);
    out.writeInt(pending.length);
    out.write(pending);
  }

  static Written read(DataInput in) throws IOException {
    Written written = new Written(in.readLong(), in.readLong(), new byte[in.readInt()]);
    in.readFully(written.pending);
    return written;
  }
}
