package io.millrace.connector.file;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A followed file, as a checkpoint has it.
 *
 * @param name what its rows' part is called
 * @param path its name when it was opened, from the folder in which the source looks
 * @param identity finds it again if it has been renamed
 */
record Followed(String name, String path, String identity, Reached reached) {
  static byte[] encode(List<Followed> files) {
    return Saved.encode(out -> {
      out.writeInt(~files.size());
      for (Followed file : files) {
        out.writeUTF(file.name);
        out.writeUTF(file.path);
        out.writeUTF(file.identity);
        file.reached.write(out);
      }
    });
  }

  /** The other kind of position is a {@link Covered}, whose first number is never negative. */
  static boolean isIn(byte[] position) throws IOException {
    return Saved.decode(position).readInt() < 0;
  }

  static List<Followed> decode(byte[] position) throws IOException {
    DataInput in = Saved.decode(position);
    List<Followed> files = new ArrayList<>();
    for (int left = ~in.readInt(); left > 0; left--) {
      files.add(new Followed(in.readUTF(), in.readUTF(), in.readUTF(), Reached.read(in)));
    }
    return files;
  }

  /**
   * The file that has its bytes now: itself under any name in its folder, or else a copy in its
   * place.
   */
  @Nullable Path find(Path base) throws IOException {
    Path place = base.resolve(path);
    Path folder = requireNonNull(place.getParent());
    if (!isIt(place) && Files.isDirectory(folder)) {
      try (DirectoryStream<Path> renamed = Files.newDirectoryStream(folder, this::isIt)) {
        for (Path file : renamed) {
          if (reached.fits(file)) {
            return file;
          }
        }
      }
    }
    return reached.fits(place) ? place : null;
  }

  private boolean isIt(Path file) {
    return identity.equals(String.valueOf(Inputs.identity(file)));
  }
}
