package io.millrace.distribution;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page of the manual. */
record Page(Path path, String text) {
  static final Path ROOT = Path.of("..");
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*) ?([^\n]*)\n(.*?)^```$");

  static List<Page> all() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted())
          .filter(path -> path.toString().endsWith(".md"))
          .map(Page::read)
          .toList();
    }
  }

  static Page read(Path path) {
    try {
      return new Page(path, Files.readString(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String name() {
    return path.getFileName().toString();
  }

  /** Its code blocks, but for those that are marked {@code untested}. */
  List<Block> blocks() {
    return BLOCK
        .matcher(text)
        .results()
        .filter(match -> !match.group(2).equals("untested"))
        .map(
            match -> new Block(this, match.start(), match.group(1), match.group(2), match.group(3)))
        .toList();
  }

  String prose() {
    return BLOCK.matcher(text).replaceAll("");
  }

  @Override
  public String toString() {
    return name();
  }
}
