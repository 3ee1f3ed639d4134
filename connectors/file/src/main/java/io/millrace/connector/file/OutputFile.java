package io.millrace.connector.file;

import static java.util.Objects.requireNonNullElse;

import io.millrace.api.DeploymentException;
import io.millrace.runtime.checkpoint.Disk;
import io.millrace.spi.Recovery;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Bytes on their way to a file. They go to a new file beside it, which takes its place on {@link
 * #commit()}, so a run that fails leaves it as it was. A pipe or a device is written directly.
 */
public final class OutputFile implements Closeable {

  private static final Pattern DESCRIPTOR = Pattern.compile("/dev/(std(out|err)|fd/\\d+)");

  private final String name;
  private final OutputStream raw;
  private final @Nullable Draft draft;
  private OutputStream bytes = new Named();
  private @Nullable Packed packed;
  private boolean isOver;

  /** What the last checkpoint has of it; null if there has been none. */
  private @Nullable Written written;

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
    return open(path, null, null);
  }

  /** As {@link #open}, and goes on from the bytes that {@link #save} gave, if there are any. */
  public static OutputFile open(Path path, Recovery recovery) throws IOException {
    byte[] saved = recovery.saved();
    return open(path, recovery, saved == null ? null : Written.read(Saved.decode(saved)));
  }

  static OutputFile open(Path path, @Nullable Recovery recovery, @Nullable Written earlier) {
    String name = FileFaults.name(path);

    try {
      boolean isStream =
          DESCRIPTOR.matcher(path.toString()).matches()
              || (Files.exists(path) && !Files.isRegularFile(path));
      OutputFile file =
          isStream
              ? new OutputFile(name, Files.newOutputStream(path, StandardOpenOption.APPEND), null)
              : withDraft(name, path, recovery, earlier);
      if (isGzip(name)) {
        file.pack(isStream ? Written.NOTHING : requireNonNullElse(earlier, Written.NOTHING));
      }
      return file;
    } catch (IOException e) {
      throw new DeploymentException(FileFaults.cannot("write", name, e));
    }
  }

  private void pack(Written earlier) throws IOException {
    packed = new Packed(bytes, earlier.length(), this::isUnfinishedStream);
    bytes = packed;
    bytes.write(earlier.pending());
  }

  static boolean isGzip(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(".gz");
  }

  private static OutputFile withDraft(
      String name, Path path, @Nullable Recovery recovery, @Nullable Written earlier)
      throws IOException {
    Draft draft =
        new Draft(
            path,
            target -> target.resolveSibling(Draft.hiddenName(recovery)),
            requireNonNullElse(earlier, Written.NOTHING));
    if (recovery == null) {
      draft.path().toFile().deleteOnExit();
    }
    OutputFile file =
        new OutputFile(name, Files.newOutputStream(draft.path(), StandardOpenOption.APPEND), draft);
    file.written = earlier;
    return file;
  }

  /** Whether it is a pipe or a device, which cannot be cut back. */
  boolean isStream() {
    return draft == null;
  }

  /** Whether it goes on after bytes that an earlier run wrote. */
  boolean hasBytes() {
    return written != null && !written.isEmpty();
  }

  /** Puts the bytes so far on the disk, and keeps them if the run goes no further. */
  Written sync() throws IOException {
    if (draft == null) {
      bytes.flush();
      return Written.NOTHING;
    }
    try {
      Written now =
          packed == null
              ? Written.sync(draft.path(), Long.MAX_VALUE)
              : Written.sync(draft.path(), packed.memberStart()).followedBy(packed.openMember());
      Disk.sync(draft.folder());
      written = now;
      return now;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** As {@link #sync}, and gives the bytes for a checkpoint. */
  public byte[] save() throws IOException {
    return Saved.encode(sync()::write);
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
    bytes.flush();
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
    if (written != null) {
      sync();
      publish();
      sync();
    } else {
      publish();
    }
  }

  @Override
  public void close() throws IOException {
    try {
      raw.close();
    } finally {
      if (draft != null && !hasBytes()) {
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
