package io.millrace.connector.file;

import io.millrace.api.DeploymentException;
import io.millrace.spi.SourceRequest;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** The bytes of a file or of standard input, unpacked if they are gzipped. */
final class InputFile implements Closeable {
  private static final int BUFFER = 1 << 16;

  private final String name;
  private final InputStream raw;
  private final boolean isRegular;
  private Runnable beforeWaiting = () -> {};

  private InputFile(String name, InputStream raw, boolean isRegular) {
    this.name = name;
    this.raw = raw;
    this.isRegular = isRegular;
  }

  static InputFile open(SourceRequest request) {
    if (request.endpoint().address().equals(FileConnector.STANDARD)) {
      return new InputFile("standard input", System.in, false);
    }
    Path path = path(request);
    String name = FileFaults.name(path);
    try {
      path.getFileSystem().provider().checkAccess(path, AccessMode.READ);
      if (Files.isDirectory(path)) {
        throw new IOException("it is a directory");
      }
      // Unlike Files.newInputStream, this can say how much a named pipe holds.
      return new InputFile(name, new FileInputStream(path.toFile()), Files.isRegularFile(path));
    } catch (IOException e) {
      throw new DeploymentException(request.stream() + ": " + FileFaults.cannot("read", name, e));
    }
  }

  static Path path(SourceRequest request) {
    String address = request.endpoint().address();
    return request
        .directory()
        .resolve(address.equals(FileConnector.STANDARD) ? "/dev/stdin" : address);
  }

  String name() {
    return name;
  }

  void beforeWaiting(Runnable action) {
    beforeWaiting = action;
  }

  InputStream bytes() throws IOException {
    InputStream bytes = new BufferedInputStream(new Watched(raw), BUFFER);
    bytes.mark(2);
    boolean isGzip = bytes.read() == 0x1f && bytes.read() == 0x8b;
    bytes.reset();
    return isGzip ? new GZIPInputStream(new NeverDry(bytes), BUFFER) : bytes;
  }

  @Override
  public void close() throws IOException {
    if (!raw.equals(System.in)) {
      raw.close();
    }
  }

  private final class Watched extends FilterInputStream {
    Watched(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      if (!isRegular && in.available() == 0) {
        beforeWaiting.run();
      }
      return in.read(bytes, offset, length);
    }
  }

  /** GZIPInputStream takes a pause between two members for the end, unless bytes are promised. */
  private static final class NeverDry extends FilterInputStream {
    NeverDry(InputStream in) {
      super(in);
    }

    @Override
    public int available() {
      return 1;
    }
  }
}
