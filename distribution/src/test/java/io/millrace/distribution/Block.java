package io.millrace.distribution;

import java.util.Optional;

/**
 * A code block of a page.
 *
 * @param mark what follows the language on the opening line, such as {@code file=a.cql}
 */
record Block(Page page, int offset, String language, String mark, String text) {
  Optional<String> attribute(String name) {
    return Optional.of(mark)
        .filter(all -> all.startsWith(name + "="))
        .map(all -> all.substring(name.length() + 1));
  }

  Optional<Block> next() {
    return page.blocks().stream().filter(other -> other.offset > offset).findFirst();
  }

  @Override
  public String toString() {
    return page.name() + ":" + (page.text().substring(0, offset).lines().count() + 1);
  }
}
