package io.millrace.connector.file;

import io.millrace.api.DeploymentException;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Bytes on their way to a file. They go to a new file beside it, which takes its place on {@link
 * #commit()}, so a run that fails leaves it as it was. A pipe or a device is written directly.
 */
public final class OutputFile implements Closeable {
  private static final int BUFFER = 1 << 16;
  private static final Pattern DESCRIPTOR = Pattern.compile("/dev/(std(out|err)|fd/\\d+)");

  private final String name;
  private final OutputStream raw;
  private final @Nullable Draft draft;
  private OutputStream bytes = new Named();
  private boolean isOver;

  private OutputFile(String name, OutputStream raw, @Nullable Draft draft) {
    this.name = name;
    this.raw = raw;
    this.draft = draft;
  }

  static OutputFile standard() {
    return new OutputFile("standard output", new Standard(), null);
  }

  /**
   * Opens a file, which is gzipped if its name says so.
   *
   * @throws DeploymentException if it cannot be written
   */
  public static OutputFile open(Path path) {
    String name = FileFaults.name(path);

    try {
      boolean isStream =
          DESCRIPTOR.matcher(path.toString()).matches()
              || (Files.exists(path) && !Files.isRegularFile(path));
      OutputFile file =
          isStream
              ? new OutputFile(name, Files.newOutputStream(path, StandardOpenOption.APPEND), null)
              : withDraft(name, path);
      if (isGzip(name)) {
        file.bytes = new GZIPOutputStream(file.bytes, BUFFER, true);
      }
      return file;
    } catch (IOException e) {
      throw new DeploymentException(FileFaults.cannot("write", name, e));
    }
  }

  static boolean isGzip(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(".gz");
  }

  private static OutputFile withDraft(String name, Path path) throws IOException {
    Draft draft = new Draft(path, target -> target.resolveSibling(Draft.hiddenName()));
    draft.path().toFile().deleteOnExit();
    return new OutputFile(name, Files.newOutputStream(draft.path()), draft);
  }

  /** Where to write. It has no buffer of its own, and its faults name the file. */
  public OutputStream bytes() {
    return bytes;
  }

  /** Whether a reader may have seen some of the bytes, and is waiting for the rest. */
  boolean isUnfinishedStream() {
    return (draft == null || draft.isPublished()) && !isOver;
  }

  /** Puts the file in its place before it is complete, as a run with no end must. */
  public void publish() throws IOException {
    try {
      if (draft != null) {
        draft.publish();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Completes the file. */
  public void commit() throws IOException {
    isOver = true;
    bytes.close();
    try {
      raw.close();
    } catch (IOException e) {
      throw failure(e);
    }
    publish();
  }

  @Override
  public void close() throws IOException {
    try {
      raw.close();
    } finally {
      if (draft != null) {
        draft.discard();
      }
    }
  }

  private IOException failure(IOException cause) {
    isOver = true;
    return new IOException(FileFaults.cannot("write", name, cause), cause);
  }

  private final class Named extends OutputStream {
    @Override
    public void write(int oneByte) throws IOException {
      write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] data, int offset, int length) throws IOException {
      try {
        raw.write(data, offset, length);

      } catch (IOException e) {
        throw failure(e);
      }
    }
  }

  /** Whatever System.out is at the time. It is never closed. */
  private static final class Standard extends OutputStream {
    @Override
    public void write(int oneByte) throws IOException {
      write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] data, int offset, int length) throws IOException {
      System.out.write(data, offset, length);
      if (System.out.checkError()) {
        throw new IOException("it is closed or full");
      }
    }
  }
}
