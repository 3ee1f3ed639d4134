package io.millrace.runtime.checkpoint;

import io.millrace.api.Endpoint;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What checkpoints know a source or an output by. A file is known both by its path from the state
 * folder and by its whole path, so the folder can move with it or without it.
 *
 * @param path from the state folder; null unless it is a file
 * @param whole the fingerprint of a file's whole path
 */
public record Address(long fingerprint, @Nullable String path, long whole) {
  private static final String FILE = "file";

  /** Takes what the endpoint's address is relative to, and the state folder. */
  public static Address of(Endpoint endpoint, Path directory, Path folder) {
    if (!endpoint.connector().equals(FILE) || endpoint.address().equals("-")) {
      return new Address(Fingerprint.of(endpoint.connector(), endpoint.address()).hash(), null, 0);
    }
    Path file = directory.resolve(endpoint.address()).toAbsolutePath().normalize();
    Path home = folder.toAbsolutePath().normalize();
    String path =
        (home.getRoot().equals(file.getRoot()) ? home.relativize(file) : file)
            .toString()
            .replace(File.separatorChar, '/');
    // An output that is split by a column has the same files whatever that column is called.
    String unnamed = file.toString().replaceAll("\\{[^{}/]+}", "{}");
    return new Address(Fingerprint.of(FILE, path).hash(), path, Fingerprint.of(unnamed).hash());
  }

  /** The path of the file that a section was saved for; null if it was for no file. */
  public static @Nullable String pathIn(Section saved) {
    Label file = fileIn(saved);
    return file == null ? null : file.name();
  }

  private static @Nullable Label fileIn(Section saved) {
    return saved.parts().stream()
        .map(Frame::label)
        .filter(label -> label.kind().equals(FILE))
        .findAny()
        .orElse(null);
  }

  /** Tells apart the outputs that write to one address with different options. */
  public Address numbered(int use) {
    return new Address(
        Fingerprint.of(fingerprint, use).hash(), path, Fingerprint.of(whole, use).hash());
  }

  public boolean isFile() {
    return path != null;
  }

  /** What its section holds, besides the fingerprint in its label. */
  public List<Frame> parts() {
    return path == null ? List.of() : List.of(Frame.of(Label.of(FILE, path, whole), _ -> {}));
  }

  public boolean isThatOf(Section saved) {
    Label file = fileIn(saved);
    return saved.label().fingerprint() == fingerprint
        || (isFile() && file != null && file.fingerprint() == whole);
  }
}
