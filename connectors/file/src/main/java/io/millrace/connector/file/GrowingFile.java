package io.millrace.connector.file;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/**
 * The bytes of a file that is still being written. Reading gives what is there, and never waits.
 */
final class GrowingFile implements Closeable {
  private static final int REMEMBERED = 256;

  private final FileChannel file;
  private final CRC32C checksum = new CRC32C();
  private long offset;

  /** The bytes just before the offset, which tell a file that has grown from one written anew. */
  private ByteBuffer last = ByteBuffer.allocate(0);

  GrowingFile(Path path) throws IOException {
    file = FileChannel.open(path);
  }

  long offset() {
    return offset;
  }

  Reached reached(long rows) {
    return new Reached(offset, checksum.getValue(), rows);
  }

  boolean hasGrown() throws IOException {
    return file.size() > offset;
  }

  /** Whether the file no longer has the bytes that were read last. */
  boolean isTruncated() throws IOException {
    ByteBuffer now = ByteBuffer.allocate(last.remaining());
    file.read(now, offset - last.remaining());
    return !now.flip().equals(last);
  }

  /** The number of bytes read: 0 if there are no more, or if the file was truncated. */
  int read(byte[] bytes, int at, int length) throws IOException {
    int count = file.read(ByteBuffer.wrap(bytes, at, length), offset);
    if (count <= 0 || isTruncated()) {
      return 0;
    }
    int fresh = Math.min(count, REMEMBERED);
    int kept = Math.min(last.remaining(), REMEMBERED - fresh);
    last =
        ByteBuffer.allocate(kept + fresh)
            .put(last.position(last.limit() - kept))
            .put(bytes, at + count - fresh, fresh)
            .flip();
    offset += count;
    checksum.update(bytes, at, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
