package io.millrace.runtime.checkpoint;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The two newest checkpoints of one engine. A checkpoint gets its name only once all of it is on
 * the disk, so a crash or a full disk leaves the others as they were.
 */
public final class StateFolder implements Closeable {
  private static final String PREFIX = "checkpoint-";
  private static final Pattern CHECKPOINT = Pattern.compile(PREFIX + "\\d{10,18}");
  private static final String DRAFT = "next.tmp";

  /** On POSIX, closing any descriptor of a file frees the process's lock on it. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path folder;
  private final Path realPath;
  private final RandomAccessFile lock;
  private long lastNumber;

  /** The newest that is known to be sound. */
  private @Nullable Path newest;

  /** Holds the bodies of the restored sections. */
  private @Nullable RandomAccessFile restored;

  /** Makes the folder if need be, and keeps every other engine out of it. */
  public StateFolder(Path folder) throws IOException {
    this.folder = folder;
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new IOException("it is not a folder");
    } else if (!Files.exists(folder)) {
      Files.createDirectories(folder);
      keepPrivate(folder);
      Disk.sync(requireNonNull(folder.toRealPath().getParent()));
    }
    realPath = folder.toRealPath();
    lock = lock(realPath);
  }

  /** A checkpoint holds users' rows. */
  private static void keepPrivate(Path folder) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(folder, PosixFileAttributeView.class);
    if (view != null) {
      view.setPermissions(PosixFilePermissions.fromString("rwx------"));
    }
  }

  private static RandomAccessFile lock(Path folder) throws IOException {
    if (!HELD.add(folder)) {
      throw new IOException("another engine is using it");
    }
    RandomAccessFile file = null;
    try {
      file = new RandomAccessFile(folder.resolve("lock").toFile(), "rw");
      if (file.getChannel().tryLock() == null) {
        throw new IOException("another process is using it");
      }
      return file;
    } catch (IOException e) {
      if (file != null) {
        file.close();
      }
      HELD.remove(folder);
      throw e;
    }
  }

  /** Tells this state from all others, even before its first checkpoint. */
  public long id() throws IOException {
    if (lock.length() < Long.BYTES) {
      lock.writeLong(newId());
      lock.getFD().sync();
    }
    lock.seek(0);
    return lock.readLong();
  }

  public static long newId() {
    return new SecureRandom().nextLong();
  }

  /** The sections of the newest sound checkpoint, which can be read until {@link #release}. */
  public List<Section> restore(Consumer<String> warnings) throws IOException {
    List<Path> files = checkpoints(folder);
    if (!files.isEmpty()) {
      lastNumber = Long.parseLong(files.get(0).getFileName().toString().substring(PREFIX.length()));
    }
    return newestSound(
        files,
        warnings,
        file -> {
          release();
          RandomAccessFile bodies = new RandomAccessFile(file.toFile(), "r");
          restored = bodies;
          newest = file;
          return (bytes, length, offset) -> () -> read(bodies, offset, length);
        });
  }

  /**
   * As {@link #restore}, with the labels alone. It changes nothing, so a run may have the folder.
   */
  public static List<Section> outline(Path folder, Consumer<String> warnings) throws IOException {
    Blocks.Block unread =
        () -> {
          throw new IllegalStateException("only the labels were read");
        };
    return newestSound(checkpoints(folder), warnings, file -> (bytes, length, offset) -> unread);
  }

  private interface Shelves {
    CheckpointFormat.Shelf of(Path file) throws IOException;
  }

  private static List<Section> newestSound(
      List<Path> files, Consumer<String> warnings, Shelves shelves) throws IOException {
    List<String> faults = new ArrayList<>();
    for (Path file : files) {
      try (InputStream in = new BufferedInputStream(new FileInputStream(file.toFile()))) {
        List<Section> sections = CheckpointFormat.read(in, shelves.of(file));
        if (in.read() >= 0) {
          throw new DamagedCheckpointException("bytes follow its end");
        }
        faults.forEach(fault -> warnings.accept(fault + "; going back to " + file));
        return sections;
      } catch (DamagedCheckpointException e) {
        faults.add(file + " is damaged (" + e.fault + ")");
      }
    }
    if (!faults.isEmpty()) {
      throw new IOException(String.join(", and ", faults) + "; remove the folder to start again");
    }
    return List.of();
  }

  private static byte[] read(RandomAccessFile file, long offset, int length) throws IOException {
    byte[] bytes = new byte[length];
    file.seek(offset);
    file.readFully(bytes);
    return bytes;
  }

  /** The newest first. */
  private static List<Path> checkpoints(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> CHECKPOINT.matcher(file.getFileName().toString()).matches())
          .sorted(Comparator.reverseOrder())
          .toList();
    }
  }

  public void store(List<Section> sections) throws IOException {
    Path draft = folder.resolve(DRAFT);
    Path file = folder.resolve(PREFIX + String.format(Locale.ROOT, "%010d", ++lastNumber));
    try {
      try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
        CheckpointFormat.write(sections, out);
        out.getFD().sync();
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      Disk.sync(folder);
    } catch (IOException e) {
      Files.deleteIfExists(draft);
      throw new IOException("cannot write a checkpoint in " + folder + ": " + Disk.cause(e), e);
    }
    Path before = newest;
    newest = file;
    for (Path old : checkpoints(folder)) {
      if (!old.equals(file) && !old.equals(before)) {
        Files.delete(old);
      }
    }
  }

  /** Says that the restored sections are no longer needed. */
  public void release() throws IOException {
    if (restored != null) {
      restored.close();
      restored = null;
    }
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      release();
    } finally {
      HELD.remove(realPath);
    }
  }
}
