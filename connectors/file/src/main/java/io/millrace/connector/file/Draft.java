package io.millrace.connector.file;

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

  /** Makes the file, which is empty. Its name comes from the real path of the target. */
  Draft(Path target, UnaryOperator<Path> naming) throws IOException {
    boolean exists = Files.exists(target);
    this.target = exists ? target.toRealPath() : target;
    if (exists && !Files.isWritable(target)) {
      throw new AccessDeniedException(target.toString());
    }
    replaced = Inputs.identity(target);
    path = Files.createFile(naming.apply(this.target));
    PosixFileAttributeView view = Files.getFileAttributeView(path, PosixFileAttributeView.class);
    if (exists && view != null) {
      view.setPermissions(Files.getPosixFilePermissions(target));
    }
  }

  /** One that globs do not match. */
  static String hiddenName() {
    return ".millrace-" + UUID.randomUUID() + ".tmp";
  }

  /** Where the file is now. */
  Path path() {
    return path;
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
