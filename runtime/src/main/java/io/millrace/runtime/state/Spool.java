package io.millrace.runtime.state;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that are written once, and then read from many places. Those past a budget of memory go to
 * one temporary file, which the system removes when it is closed or the process dies.
 */
final class Spool extends OutputStream {
  private static final int PAGE = 1 << 16;

  /** A number is its length in bytes, and then so many bytes. All eight are always touched. */
  private static final int NUMBER = 1 + Long.BYTES;

  private final long budget;
  private final List<byte[]> kept = new ArrayList<>();
  private @Nullable FileChannel file;

  /** The bytes before the last page, which are kept or else in the file. */
  private long stored;

  private final byte[] lastPage = new byte[PAGE + NUMBER];
  private final ByteBuffer last = view(lastPage);
  private int used;

  Spool(long budget) {
    this.budget = budget;
  }

  private static ByteBuffer view(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  long size() {
    return stored + used;
  }

  @Override
  public void write(int value) throws IOException {
    last.put(used, (byte) value);
    advance(1);
  }

  /** A number near zero takes little room. */
  void writeNumber(long value) throws IOException {
    long zigzag = (value << 1) ^ (value >> 63);
    int length = Long.BYTES - (Long.numberOfLeadingZeros(zigzag | 1) >>> 3);
    last.put(used, (byte) length).putLong(used + 1, zigzag);
    advance(1 + length);
  }

  private void advance(int length) throws IOException {
    used += length;
    if (used >= PAGE) {
      turnPage();
    }
  }

  private void turnPage() throws IOException {
    stored += PAGE;
    used -= PAGE;
    if (stored <= budget) {
      kept.add(Arrays.copyOf(lastPage, PAGE));
    } else {
      spill(last.slice(0, PAGE));
    }
    last.put(0, lastPage, PAGE, used);
  }

  private void spill(ByteBuffer page) throws IOException {
    try {
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile("millrace-rows", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      while (page.hasRemaining()) {
        file.write(page);
      }
    } catch (IOException e) {
      throw new IOException(
          "cannot store rows in %s (%s); choose another folder with -Djava.io.tmpdir"
              .formatted(
                  System.getProperty("java.io.tmpdir"),
                  e instanceof FileSystemException
                      ? "it is missing or not writable"
                      : e.getMessage()),
          e);
    }
  }

  /** Reads some bytes, and gives their number. */
  private int read(ByteBuffer into, long offset) throws IOException {
    long keptBytes = (long) kept.size() * PAGE;
    if (offset >= keptBytes && offset < stored) {
      return requireNonNull(file).read(into, offset - keptBytes);
    }
    byte[] page = offset < keptBytes ? kept.get((int) (offset / PAGE)) : lastPage;
    int from = (int) (offset < keptBytes ? offset % PAGE : offset - stored);
    int count = Math.min(into.remaining(), page.length - from);
    into.put(page, from, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    kept.clear();
    if (file != null) {
      file.close();
    }
  }

  /** Reads from an offset on, unaffected by other readers. Its user knows where to stop. */
  final class Reader extends InputStream {
    private final ByteBuffer buffer;
    private long offset;
    private int at;
    private int limit;

    Reader(long offset, int bufferSize) {
      this.offset = offset;
      buffer = view(new byte[bufferSize]);
    }

    @Override
    public int read() throws IOException {
      require(1);
      return buffer.get(at++) & 0xff;
    }

    @Override
    public int read(byte[] into, int from, int length) throws IOException {
      require(1);
      int count = Math.min(length, limit - at);
      buffer.get(at, into, from, count);
      at += count;
      return count;
    }

    long readNumber() throws IOException {
      require(NUMBER);
      int length = buffer.get(at);
      long zigzag = buffer.getLong(at + 1) & (-1L >>> (Long.SIZE - Byte.SIZE * length));
      at += 1 + length;
      return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    private void require(int count) throws IOException {
      while (limit - at < count) {
        buffer.limit(limit).position(at).compact();
        offset += Spool.this.read(buffer, offset);
        at = 0;
        limit = buffer.position();
      }
    }
  }
}
