package io.millrace.connector.file;

import io.millrace.api.DeploymentException;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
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
  private final @Nullable Path draft;
  private final Path target;
  private OutputStream bytes = new Named();
  private boolean isOver;

  private OutputFile(String name, OutputStream raw, @Nullable Path draft, Path target) {
    this.name = name;
    this.raw = raw;
    this.draft = draft;
    this.target = target;
  }

  static OutputFile standard() {
    return new OutputFile("standard output", System.out, null, Path.of("/dev/stdout"));
  }

  /**
   * Opens a file, which is gzipped if its name says so.
   *
   * @throws DeploymentException if it cannot be written, or is one of the inputs
   */
  public static OutputFile open(Path path, List<Path> inputs) {
    String name = FileFaults.name(path);
    refuseInputs(path, inputs);
    try {
      boolean isStream =
          DESCRIPTOR.matcher(path.toString()).matches()
              || (Files.exists(path) && !Files.isRegularFile(path));
      OutputFile file =
          isStream
              ? new OutputFile(
                  name, Files.newOutputStream(path, StandardOpenOption.APPEND), null, path)
              : withDraft(name, Files.exists(path) ? path.toRealPath() : path);
      if (name.toLowerCase(Locale.ROOT).endsWith(".gz")) {
        file.bytes = new GZIPOutputStream(file.bytes, BUFFER);
      }
      return file;
    } catch (IOException e) {
      throw new DeploymentException(FileFaults.cannot("write", name, e));
    }
  }

  /**
   * Checks that writing to the path would destroy none of the inputs, under any of their names.
   *
   * @throws DeploymentException if it would
   */
  public static void refuseInputs(Path path, List<Path> inputs) {
    try {
      for (Path input : inputs) {
        if (Files.isRegularFile(path) && Files.exists(input) && Files.isSameFile(path, input)) {
          throw new IOException("it is also an input; choose another name");
        }
      }
    } catch (IOException e) {
      throw new DeploymentException(FileFaults.cannot("write", FileFaults.name(path), e));
    }
  }

  private static OutputFile withDraft(String name, Path target) throws IOException {
    boolean exists = Files.exists(target);
    if (exists && !Files.isWritable(target)) {
      throw new AccessDeniedException(name);
    }
    Path draft = target.resolveSibling(".millrace-" + UUID.randomUUID() + ".tmp");
    OutputStream raw = Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW);
    draft.toFile().deleteOnExit();
    PosixFileAttributeView view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
    if (exists && view != null) {
      view.setPermissions(Files.getPosixFilePermissions(target));
    }
    return new OutputFile(name, raw, draft, target);
  }

  /** Where to write. It has no buffer of its own, and its faults name the file. */
  public OutputStream bytes() {
    return bytes;
  }

  /** Whether a reader may have seen some of the bytes, and is waiting for the rest. */
  boolean isUnfinishedStream() {
    return draft == null && !isOver;
  }

  /** Completes the file. */
  public void commit() throws IOException {
    isOver = true;
    bytes.close();
    try {
      closeRaw();
      if (draft != null) {
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      closeRaw();
    } finally {
      if (draft != null) {
        Files.deleteIfExists(draft);
      }
    }
  }

  private void closeRaw() throws IOException {
    if (!(raw instanceof PrintStream)) {
      raw.close();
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
        if (raw instanceof PrintStream standard && standard.checkError()) {
          throw new IOException("it is closed or full");
        }
      } catch (IOException e) {
        throw failure(e);
      }
    }
  }
}
