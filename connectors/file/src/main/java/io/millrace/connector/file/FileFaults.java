package io.millrace.connector.file;

import io.millrace.runtime.checkpoint.Disk;
import io.millrace.runtime.text.Printable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;

/** Names files, and says what went wrong with them, in a user's words. */
public final class FileFaults {
  private FileFaults() {}

  /** The path from the working directory if the file is below it, and else from the root. */
  public static String name(Path file) {
    Path here = Path.of("").toAbsolutePath();
    Path path = file.toAbsolutePath().normalize();
    boolean isBelow = path.startsWith(here) && !path.equals(here);
    return Printable.escape((isBelow ? here.relativize(path) : path).toString());
  }

  /** Such as "cannot read a.csv: no such file or directory". */
  public static String cannot(String verb, String name, IOException fault) {
    return "cannot " + verb + " " + name + ": " + cause(fault);
  }

  private static String cause(IOException fault) {
    return switch (fault) {
      case FileAlreadyExistsException exists ->
          Printable.escape(exists.getFile()) + " is in the way";
      case CharacterCodingException _ -> "it is not UTF-8 text";
      case EOFException _ -> "it is cut short";
      default -> Disk.cause(fault);
    };
  }
}
