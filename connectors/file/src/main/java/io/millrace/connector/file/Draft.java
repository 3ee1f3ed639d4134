package io.millrace.connector.file;

import static java.util.Objects.requireNonNull;

import io.millrace.spi.Recovery;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A hidden file that is to take the place of another, all at once and with its permissions. */
final class Draft {
  private final Path target;
  private final @Nullable Object replaced;
  private Path path;

  /**
   * Makes the file, or goes on with what a checkpoint had of it, published or not. Its name comes
   * from the real path of the target.
   */
  Draft(Path target, UnaryOperator<Path> naming, Written earlier) throws IOException {
    boolean exists = Files.exists(target);
    this.target = exists ? target.toRealPath() : target;
    if (exists && !Files.isWritable(target)) {
      throw new AccessDeniedException(target.toString());
    }
    replaced = Inputs.identity(target);
    Path hidden = naming.apply(this.target);
    if (earlier.length() > 0) {
      path = Files.exists(hidden) ? hidden : this.target;
      earlier.cutBack(path);
      return;
    }
    Files.deleteIfExists(hidden);
    path = Files.createFile(hidden);
    PosixFileAttributeView view = Files.getFileAttributeView(path, PosixFileAttributeView.class);
    if (exists && view != null) {
      view.setPermissions(Files.getPosixFilePermissions(target));
    }
  }

  /** One that globs do not match, and that a resumed run finds again. */
  static String hiddenName(@Nullable Recovery recovery) {
    return ".millrace-" + (recovery == null ? UUID.randomUUID() : recovery.id()) + ".tmp";
  }

  /** Where the file is now. */
  Path path() {
    return path;
  }

  Path folder() {
    return requireNonNull(path.toAbsolutePath().getParent());
  }

  boolean isPublished() {
    return path.equals(target);
  }

  void publish() throws IOException {
    if (isPublished()) {
      return;
    }
    Object present = Inputs.identity(target);
    if (present != null && !present.equals(replaced)) {
      throw new IOException("another query or program has written it during this run");
    }
    Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
    path = target;
  }

  void discard() throws IOException {
    if (!isPublished()) {
      Files.deleteIfExists(path);
    }
  }
}
