package io.millrace.connector.file;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.BooleanSupplier;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Gzips bytes in members of a fixed size. A checkpoint keeps the plain bytes of the open member, so
 * a resumed file gets the very bytes that it would have had.
 */
final class Packed extends OutputStream {
  private static final int MEMBER = 1 << 20;
  private static final int BUFFER = 1 << 16;

  private final OutputStream file;
  private final BooleanSupplier isRead;
  private final ByteArrayOutputStream plain = new ByteArrayOutputStream();
  private @Nullable OutputStream member;
  private long length;
  private long memberStart;

  /** Takes the length of the file so far, and whether anyone can read it yet. */
  Packed(OutputStream file, long length, BooleanSupplier isRead) {
    this.file = file;
    this.length = length;
    this.isRead = isRead;
    memberStart = length;
  }

  long memberStart() {
    return memberStart;
  }

  byte[] openMember() {
    return plain.toByteArray();
  }

  private OutputStream member() throws IOException {
    if (member == null) {
      member = new GZIPOutputStream(new Counted(), BUFFER, true);
    }
    return member;
  }

  @Override
  public void write(int oneByte) throws IOException {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int count) throws IOException {
    for (int done = 0; done < count; ) {
      int part = Math.min(count - done, MEMBER - plain.size());
      member().write(bytes, offset + done, part);
      plain.write(bytes, offset + done, part);
      done += part;
      if (plain.size() == MEMBER) {
        endMember();
      }
    }
  }

  /** A flush shows in the packed bytes, so it is made only for a reader. */
  @Override
  public void flush() throws IOException {
    if (member != null && isRead.getAsBoolean()) {
      member.flush();
    }
  }

  private void endMember() throws IOException {
    member().close();
    member = null;
    memberStart = length;
    plain.reset();
  }

  /** A file without a member is no gzipped file. */
  @Override
  public void close() throws IOException {
    if (member != null || length == 0) {
      endMember();
    }
  }

  /** Closing it leaves the file open. */
  private final class Counted extends OutputStream {
    @Override
    public void write(int oneByte) throws IOException {
      write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int count) throws IOException {
      file.write(bytes, offset, count);
      length += count;
    }
  }
}
