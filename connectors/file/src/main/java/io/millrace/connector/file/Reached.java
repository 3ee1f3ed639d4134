package io.millrace.connector.file;

import io.millrace.api.DeploymentException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/**
 * How far one input file has been read. The parser reads ahead, so it goes on from the start of the
 * file, and the rows are counted off.
 *
 * @param bytes as they are stored; those of the rows are among them
 * @param checksum of those bytes
 * @param rows good or bad
 */
record Reached(long bytes, long checksum, long rows) {
  private static final int BUFFER = 1 << 16;

  /** The first bytes of a file, up to so many. */
  static Reached of(Path file, long most) throws IOException {
    CRC32C sum = new CRC32C();
    byte[] buffer = new byte[BUFFER];
    long total = 0;
    try (InputStream in = new FileInputStream(file.toFile())) {
      for (int count;
          total < most && (count = in.read(buffer, 0, (int) Math.min(BUFFER, most - total))) > 0;
          total += count) {
        sum.update(buffer, 0, count);
      }
    }
    return new Reached(total, sum.getValue(), 0);
  }

  /** Whether the file still begins with the bytes that were read. */
  boolean fits(Path file) throws IOException {
    return Files.isRegularFile(file) && of(file, bytes).equals(new Reached(bytes, checksum, 0));
  }

  static DeploymentException changed(String name, String stream) {
    return new DeploymentException(
        "%s has changed since the checkpoint; put it back as it was, or reset %s to take all its rows as new ones"
            .formatted(name, stream));
  }

  static DeploymentException readOtherwise(String name, String how, String stream) {
    return new DeploymentException(
        "%s was %s at the checkpoint; run as before, or reset %s to take all its rows as new ones"
            .formatted(name, how, stream));
  }

  void write(DataOutput out) throws IOException {
    out.writeLong(bytes);
    out.writeLong(checksum);
    out.writeLong(rows);
  }

  static Reached read(DataInput in) throws IOException {
    return new Reached(in.readLong(), in.readLong(), in.readLong());
  }
}
