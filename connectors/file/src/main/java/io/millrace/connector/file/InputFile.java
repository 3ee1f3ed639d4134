package io.millrace.connector.file;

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
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;

/** The bytes of a file or of standard input, unpacked if they are gzipped. */
final class InputFile implements Closeable {
  private static final int BUFFER = 1 << 16;
  private static final Path STANDARD = Path.of("/dev/stdin");

  private final String name;
  private final InputStream raw;
  private final boolean isRegular;
  private Runnable beforeWaiting = () -> {};
  private long bytesRead;
  private final CRC32C checksum = new CRC32C();

  private InputFile(String name, InputStream raw, boolean isRegular) {
    this.name = name;
    this.raw = raw;
    this.isRegular = isRegular;
  }

  static InputFile open(Path path) throws IOException {
    if (path.equals(STANDARD)) {
      return new InputFile(name(path), System.in, false);
    }
    requireReadable(path);
    // Unlike Files.newInputStream, this can say how much a named pipe holds.
    return new InputFile(name(path), new FileInputStream(path.toFile()), Files.isRegularFile(path));
  }

  static void requireReadable(Path path) throws IOException {
    path.getFileSystem().provider().checkAccess(path, AccessMode.READ);
    if (Files.isDirectory(path)) {
      throw new IOException("it is a directory; name its files, as in " + name(path.resolve("*")));
    }
  }

  static Path path(SourceRequest request) {
    String address = request.endpoint().address();
    return address.equals(FileConnector.STANDARD) ? STANDARD : request.directory().resolve(address);
  }

  /** The file, or else the files that the path matches as a glob. */
  static List<Path> all(Path path) throws IOException {
    Glob glob = new Glob(path);
    List<Path> files = glob.isPattern() ? glob.files() : List.of(path);
    if (files.isEmpty()) {
      throw new IOException("no such file, and none matches it as a pattern");
    }
    return files;
  }

  /** Whether it is a pipe or a device, whose bytes can be read only once. */
  static boolean isStream(Path path) {
    return path.equals(STANDARD)
        || (Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path));
  }

  static String name(Path path) {
    return path.equals(STANDARD) ? "standard input" : FileFaults.name(path);
  }

  String name() {
    return name;
  }

  /** As they are stored, before any unpacking. */
  long bytesRead() {
    return bytesRead;
  }

  Reached reached(long rows) {
    return new Reached(bytesRead, checksum.getValue(), rows);
  }

  void beforeWaiting(Runnable action) {
    beforeWaiting = action;
  }

  InputStream bytes() throws IOException {
    return unpacked(new Watched(raw));
  }

  /**
   * GZIPInputStream takes a pause between two members for the end unless bytes are promised, and a
   * Reader holds its characters back while they are.
   */
  static InputStream unpacked(InputStream stored) throws IOException {
    InputStream bytes = new BufferedInputStream(stored, BUFFER);
    bytes.mark(2);
    boolean isGzip = bytes.read() == 0x1f && bytes.read() == 0x8b;
    bytes.reset();
    return isGzip ? new Promising(0, new GZIPInputStream(new Promising(1, bytes), BUFFER)) : bytes;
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
      int count = in.read(bytes, offset, length);
      bytesRead += Math.max(0, count);
      checksum.update(bytes, offset, Math.max(0, count));
      return count;
    }
  }

  private static final class Promising extends FilterInputStream {
    private final int available;

    Promising(int available, InputStream in) {
      super(in);
      this.available = available;
    }

    @Override
    public int available() {
      return available;
    }
  }
}
