package io.millrace.runtime.engine;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/**
 * One temporary file for all of a sort's runs, however many they are. The system removes it when it
 * is closed or the process dies.
 */
final class SpillFile implements Closeable {
  private final FileChannel file;

  /** Appends to the file. */
  final DataOutputStream out;

  SpillFile() throws IOException {
    file =
        FileChannel.open(
            Files.createTempFile("millrace-sort", null),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), 1 << 16));
  }

  long size() throws IOException {
    out.flush();
    return file.size();
  }

  /** Reads from an offset on, unaffected by other readers. */
  DataInputStream from(long offset, int bufferSize) {
    return new DataInputStream(new Reader(offset, bufferSize));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private final class Reader extends InputStream {
    private final ByteBuffer buffer;
    private long offset;

    Reader(long offset, int bufferSize) {
      this.offset = offset;
      buffer = ByteBuffer.allocate(bufferSize).flip();
    }

    private boolean hasMore() throws IOException {
      if (!buffer.hasRemaining()) {
        offset += Math.max(0, file.read(buffer.clear(), offset));
        buffer.flip();
      }
      return buffer.hasRemaining();
    }

    @Override
    public int read() throws IOException {
      return hasMore() ? buffer.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int at, int length) throws IOException {
      if (length > 0 && !hasMore()) {
        return -1;
      }
      int count = Math.min(length, buffer.remaining());
      buffer.get(into, at, count);
      return count;
    }
  }
}
