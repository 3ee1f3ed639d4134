package io.millrace.connector.file;

import io.millrace.api.DeploymentException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The files that a run reads, under any of their names, so that it writes none of them. */
public final class Inputs {
  private final Set<Object> identities = new HashSet<>();
  private final List<Glob> globs = new ArrayList<>();

  /** Takes files and globs. */
  public Inputs(List<Path> paths) throws IOException {
    for (Path path : paths) {
      Glob glob = new Glob(path);
      globs.add(glob);
      for (Path file : glob.isPattern() ? glob.files() : List.of(path)) {
        Optional.ofNullable(identity(file)).ifPresent(identities::add);
      }
    }
  }

  /** What tells a regular file from any other; null if there is none of that name. */
  static @Nullable Object identity(Path file) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      if (!attributes.isRegularFile()) {
        return null;
      }
      Object key = attributes.fileKey();
      return key != null ? key : List.of(file.toRealPath(), attributes.creationTime());
    } catch (IOException e) {
      return null;
    }
  }

  /** Throws DeploymentException if the output is an input, or would be one once it is written. */
  public void refuse(Path output) {
    boolean isRead = identities.contains(identity(output));
    if (isRead || globs.stream().anyMatch(glob -> glob.matches(output))) {
      throw new DeploymentException(
          "cannot write %s: %s; choose another name"
              .formatted(
                  FileFaults.name(output),
                  isRead ? "it is also an input" : "it matches the pattern of an input"));
    }
  }
}
