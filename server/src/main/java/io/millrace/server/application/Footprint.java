package io.millrace.server.application;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files that a path may stand for. All from its first wildcard or {@code {column}} to its last
 * may be anything.
 *
 * @param start the text before that, or else the whole path
 * @param end the text after it, or else the whole path
 */
record Footprint(Path path, String start, String end) {
  private static final Pattern VARYING = Pattern.compile("(?s)[*?\\[{](.*[*?\\]}])?");

  static Footprint of(Path given) {
    Path path = withoutLinks(given.toAbsolutePath());
    String text = path.toString();
    Matcher varying = VARYING.matcher(text);
    return varying.find()
        ? new Footprint(path, text.substring(0, varying.start()), text.substring(varying.end()))
        : new Footprint(path, text, text);
  }

  private static Path withoutLinks(Path path) {
    Path parent = path.getParent();
    if (parent != null && !Files.isDirectory(path) && !Files.isRegularFile(path)) {
      return withoutLinks(parent).resolve(path.getFileName()).normalize();
    }
    try {
      return path.toRealPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** True if one file may be in both. */
  boolean meets(Footprint other) {
    boolean mayBeAsDeep =
        path.getNameCount() == other.path.getNameCount() || isOfAnyDepth() || other.isOfAnyDepth();
    return path.equals(other.path)
        || (mayBeAsDeep
            && (beginsLike(other) || other.beginsLike(this))
            && (endsLike(other) || other.endsLike(this)));
  }

  private boolean beginsLike(Footprint pattern) {
    return pattern.varies() && start.startsWith(pattern.start);
  }

  private boolean endsLike(Footprint pattern) {
    return pattern.varies() && end.endsWith(pattern.end);
  }

  private boolean varies() {
    return !start.equals(path.toString());
  }

  private boolean isOfAnyDepth() {
    return path.toString().contains("**");
  }
}
