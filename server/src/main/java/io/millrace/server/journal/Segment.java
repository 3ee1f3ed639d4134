package io.millrace.server.journal;

import io.millrace.connector.file.FileFaults;
import io.millrace.runtime.checkpoint.Disk;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/**
 * One file of the journal: a mark and a version, then records. Each has its length, its checksum
 * and a checksum of those two, so that a damaged length does not pass for a write that was cut off.
 */
final class Segment implements Closeable {
  private static final int MARK = 0x4d524a4c;
  private static final int VERSION = 1;
  private static final int HEAD = 2 * Integer.BYTES;
  private static final int FRAME = 3 * Integer.BYTES;

  interface Reader {
    void accept(byte[] record) throws IOException;
  }

  /** Unlike a channel, this stays open when a thread that uses it is interrupted. */
  private final RandomAccessFile file;

  private long size;

  /** Makes an empty one, in the place of any other. */
  Segment(Path path) throws IOException {
    file = new RandomAccessFile(path.toFile(), "rw");
    try {
      file.setLength(0);
      write(ByteBuffer.allocate(HEAD).putInt(MARK).putInt(VERSION).array());
      sync();
      Disk.sync(path.resolveSibling("."));
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  /** Adds one record of two parts, or else throws and leaves the file as it was. */
  void append(byte[] start, byte[] rest) throws IOException {
    CRC32C sum = new CRC32C();
    sum.update(start);
    sum.update(rest);
    ByteBuffer head = ByteBuffer.allocate(FRAME + start.length);
    head.putInt(start.length + rest.length).putInt((int) sum.getValue());
    write(head.putInt(checksum(head.array(), HEAD)).put(start).array(), rest);
  }

  private void write(byte[]... parts) throws IOException {
    long end = size;
    try {
      for (byte[] part : parts) {
        file.write(part);
        end += part.length;
      }
    } catch (IOException e) {
      file.seek(size);
      file.setLength(size);
      throw e;
    }
    size = end;
  }

  void sync() throws IOException {
    file.getFD().sync();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /**
   * Reads every whole record, and syncs them. What a crash leaves at the end, a part of a record or
   * zeros, was never answered for. Any other fault is damage, and throws.
   */
  static void read(Path path, Reader reader) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
        DataInputStream in =
            new DataInputStream(new BufferedInputStream(Files.newInputStream(path)))) {
      file.getFD().sync();
      long size = file.length();
      if (size <= HEAD) {
        return;
      } else if (in.readInt() != MARK || in.readInt() != VERSION) {
        throw new IOException(
            FileFaults.name(path)
                + " is damaged, or is the journal of a later version of Millrace");
      }
      for (long at = HEAD; size - at >= FRAME; ) {
        ByteBuffer frame = ByteBuffer.wrap(in.readNBytes(FRAME));
        int length = frame.getInt();
        int sum = frame.getInt();
        if (frame.getInt() != checksum(frame.array(), HEAD)) {
          requireZeros(frame.get(FRAME - 1), in, path, at);
          return;
        } else if (length > size - at - FRAME) {
          return;
        }
        byte[] record = in.readNBytes(length);
        if (sum != checksum(record, length)) {
          requireZeros(record[length - 1], in, path, at);
          return;
        }
        reader.accept(record);
        at += FRAME + length;
      }
    }
  }

  private static void requireZeros(byte last, InputStream rest, Path path, long at)
      throws IOException {
    for (int next = last & 0xFF; next >= 0; next = rest.read()) {
      if (next != 0) {
        throw damaged(path, at);
      }
    }
  }

  private static IOException damaged(Path path, long at) {
    return new IOException(
        ("%s is damaged after byte %s; to go on without the requests from there on, cut it to that"
                + " length, and remove the later files of its folder")
            .formatted(FileFaults.name(path), at));
  }

  static int checksum(byte[] bytes, int length) {
    CRC32C sum = new CRC32C();
    sum.update(bytes, 0, length);
    return (int) sum.getValue();
  }
}
