package io.millrace.runtime.checkpoint;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** Bytes in pieces, so that a state of any size needs no array of that size. */
final class Blocks {
  static final int MAX_LENGTH = 1 << 18;

  /** Some bytes, in memory or in a file. */
  interface Block {
    byte[] read() throws IOException;
  }

  /** Takes bytes that are valid only during the call. */
  interface Target {
    void accept(byte[] bytes, int length) throws IOException;
  }

  private Blocks() {}

  static Block copyOf(byte[] bytes, int length) {
    byte[] copy = Arrays.copyOf(bytes, length);
    return () -> copy;
  }

  /** Unlike the JDK's buffers, it takes no lock for each value. */
  static final class Writer extends OutputStream {
    private final Target target;
    private byte[] buffer = new byte[1 << 8];
    private int used;

    Writer(Target target) {
      this.target = target;
    }

    @Override
    public void write(int oneByte) throws IOException {
      if (used == buffer.length) {
        makeRoom();
      }
      buffer[used++] = (byte) oneByte;
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
      int at = from;
      int left = length;
      while (left > buffer.length - used) {
        int part = buffer.length - used;
        System.arraycopy(bytes, at, buffer, used, part);
        used += part;
        at += part;
        left -= part;
        makeRoom();
      }
      System.arraycopy(bytes, at, buffer, used, left);
      used += left;
    }

    private void makeRoom() throws IOException {
      if (buffer.length < MAX_LENGTH) {
        buffer = Arrays.copyOf(buffer, buffer.length * 2);
      } else {
        endBlock();
      }
    }

    void endBlock() throws IOException {
      if (used > 0) {
        target.accept(buffer, used);
        used = 0;
      }
    }
  }

  static final class Reader extends InputStream {
    private final Iterator<Block> rest;
    private byte[] block = {};
    private int at;

    Reader(List<Block> blocks) {
      rest = blocks.iterator();
    }

    @Override
    public int read() throws IOException {
      return at < block.length || next() ? block[at++] & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int from, int length) throws IOException {
      if (at == block.length && !next()) {
        return length == 0 ? 0 : -1;
      }
      int count = Math.min(length, block.length - at);
      System.arraycopy(block, at, into, from, count);
      at += count;
      return count;
    }

    private boolean next() throws IOException {
      if (!rest.hasNext()) {
        return false;
      }
      block = rest.next().read();
      at = 0;
      return true;
    }
  }
}
