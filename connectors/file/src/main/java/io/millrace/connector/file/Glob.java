package io.millrace.connector.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A path that may have wildcards, as in a shell: {@code **} is any number of folders, and a
 * wildcard does not match a hidden name. As much of the path as exists is taken as it is written.
 */
final class Glob {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
  private static final String ANY_FOLDERS = "**";

  private record Step(String text, PathMatcher matcher) {
    boolean takes(Path name) {
      return matcher.matches(name) && (text.startsWith(".") || !name.toString().startsWith("."));
    }
  }

  private final Path base;
  private final List<Step> steps = new ArrayList<>();

  Glob(Path path) {
    Path fixed = path.toAbsolutePath();
    while (WILDCARD.matcher(fixed.toString()).find() && !Files.exists(fixed)) {
      steps.add(0, step(path, fixed.getFileName().toString()));
      fixed = requireNonNull(fixed.getParent());
    }
    base = fixed;
    if (steps.stream().noneMatch(step -> WILDCARD.matcher(step.text).find())) {
      steps.clear();
    } else if (steps.getLast().text.equals(ANY_FOLDERS)) {
      steps.add(step(path, "*"));
    }
  }

  private static Step step(Path path, String text) {
    try {
      return new Step(text, path.getFileSystem().getPathMatcher("glob:" + text));
    } catch (PatternSyntaxException e) {
      return new Step(text, name -> name.toString().equals(text));
    }
  }

  /** False for a path that names one file. */
  boolean isPattern() {
    return !steps.isEmpty();
  }

  /** The folder below which a pattern looks. */
  Path base() {
    return base;
  }

  /** The files that a pattern matches now, in the order of their names. */
  List<Path> files() throws IOException {
    Set<Path> found = new TreeSet<>();
    collect(base, 0, found);
    return List.copyOf(found);
  }

  private void collect(Path path, int depth, Set<Path> found) throws IOException {
    if (depth == steps.size()) {
      if (Files.isRegularFile(path)) {
        found.add(path);
      }
    } else if (Files.isDirectory(path)) {
      Step step = steps.get(depth);
      boolean descends = step.text.equals(ANY_FOLDERS);
      if (descends) {
        collect(path, depth + 1, found);
      }
      try (DirectoryStream<Path> entries =
          Files.newDirectoryStream(path, entry -> step.takes(entry.getFileName()))) {
        for (Path entry : entries) {
          if (!descends || Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
            collect(entry, descends ? depth : depth + 1, found);
          }
        }
      }
    }
  }

  /** Whether a pattern would match a file of this name, were there one. */
  boolean matches(Path file) {
    Path path = file.toAbsolutePath().normalize();
    return isPattern()
        && path.startsWith(base.normalize())
        && matches(path, base.normalize().getNameCount(), 0);
  }

  private boolean matches(Path path, int name, int depth) {
    if (name == path.getNameCount() || depth == steps.size()) {
      return name == path.getNameCount() && depth == steps.size();
    }
    boolean takes = steps.get(depth).takes(path.getName(name));
    return steps.get(depth).text.equals(ANY_FOLDERS)
        ? matches(path, name, depth + 1) || (takes && matches(path, name + 1, depth))
        : takes && matches(path, name + 1, depth + 1);
  }
}
