package io.millrace.connector.file;

import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Gzips bytes in members, after each of which the file can be cut and gone on with. */
final class Packed extends OutputStream {
  private static final int BUFFER = 1 << 16;

  private final OutputStream file;
  private @Nullable OutputStream member;
  private boolean hasMembers;

  /** Closing a member must leave the file open. */
  Packed(OutputStream file, boolean hasMembers) {
    this.file = file;
    this.hasMembers = hasMembers;
  }

  private OutputStream member() throws IOException {
    if (member == null) {
      member = new GZIPOutputStream(file, BUFFER, true);
      hasMembers = true;
    }
    return member;
  }

  @Override
  public void write(int oneByte) throws IOException {
    member().write(oneByte);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (length > 0) {
      member().write(bytes, offset, length);
    }
  }

  @Override
  public void flush() throws IOException {
    if (member != null) {
      member.flush();
    }
  }

  void endMember() throws IOException {
    if (member != null) {
      member.close();
      member = null;
    }
  }

  /** A file without a member is no gzipped file. */
  @Override
  public void close() throws IOException {
    if (!hasMembers) {
      member();
    }
    endMember();
  }
}
