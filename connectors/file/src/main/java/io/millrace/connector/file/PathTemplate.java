package io.millrace.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A path with {@code {column}} in it. A value becomes part of one name, whatever it holds. */
final class PathTemplate {
  private static final Pattern PLACE = Pattern.compile("\\{([^{}/]+)}");
  private static final Pattern UNSAFE =
      Pattern.compile(
          "[/\\\\%:*?\"<>|\\p{C}\\p{Zl}\\p{Zp}]|^[. ]|[. ]\\z|^[NE](?=(?<=N)ULL\\z|(?<=E)MPTY\\z)");

  /** File systems take names of 255 bytes. */
  private static final int MAX_BYTES = 120;

  private static final int KEPT_CHARACTERS = 20;

  /** The deepest folder of the path that exists. */
  final Path folder;

  private final String rest;

  PathTemplate(Path path) {
    Path whole = path.toAbsolutePath();
    Path fixed = whole;
    while (!Files.isDirectory(fixed)) {
      fixed = requireNonNull(fixed.getParent());
    }
    folder = fixed;
    rest =
        fixed.equals(whole)
            ? ""
            : whole.subpath(fixed.getNameCount(), whole.getNameCount()).toString();
  }

  /**
   * Makes the folders that all its files share. Then {@link #folder} is the same in every run, as
   * the names in a checkpoint need it to be.
   */
  PathTemplate withFolders() throws IOException {
    Path shared = folder;
    for (Path name : Path.of(rest)) {
      if (PLACE.matcher(name.toString()).find()) {
        break;
      }
      shared = shared.resolve(name);
    }
    Files.createDirectories(shared);
    return new PathTemplate(folder.resolve(rest));
  }

  /** The columns that it names, in order. */
  List<String> columns() {
    return PLACE.matcher(rest).results().map(place -> place.group(1)).toList();
  }

  Path fill(List<@Nullable String> values) {
    Iterator<@Nullable String> next = values.iterator();
    return folder.resolve(
        PLACE.matcher(rest).replaceAll(place -> Matcher.quoteReplacement(spell(next.next()))));
  }

  /** Different values have different spellings. */
  private static String spell(@Nullable String value) {
    if (value == null || value.isEmpty()) {
      return value == null ? "NULL" : "EMPTY";
    }
    String name =
        UNSAFE
            .matcher(value)
            .replaceAll(c ->
                HexFormat.of()
                    .withUpperCase()
                    .withPrefix("%")
                    .formatHex(c.group().getBytes(UTF_8)));
    if (name.getBytes(UTF_8).length <= MAX_BYTES) {
      return name;
    }
    return name.substring(0, name.offsetByCodePoints(0, KEPT_CHARACTERS))
        + "%-"
        + UUID.nameUUIDFromBytes(value.getBytes(UTF_8));
  }
}
