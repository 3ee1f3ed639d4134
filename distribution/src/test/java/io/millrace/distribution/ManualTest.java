package io.millrace.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.millrace.Millrace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's queries and links. Its test scripts run with the compiler's own. */
class ManualTest {
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#\\s]*)#?([^)\\s]*)\\)");

  static Stream<Block> blocks(String language) throws IOException {
    return Page.all().stream()
        .flatMap(page -> page.blocks().stream())
        .filter(block -> block.language().equals(language));
  }

  static Stream<Block> queries() throws IOException {
    return blocks("sql");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("queries")
  void compiles(Block block) {
    assertThatNoException().isThrownBy(() -> Millrace.compile(block.text()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("io.millrace.distribution.Page#all")
  void linksLeadSomewhere(Page page) {
    for (MatchResult link : LINK.matcher(page.prose()).results().toList()) {
      Path target =
          link.group(1).isEmpty() ? page.path() : page.path().resolveSibling(link.group(1));
      assertThat(target).exists();
      if (!link.group(2).isEmpty()) {
        assertThat(anchors(Page.read(target))).as(link.group()).contains(link.group(2));
      }
    }
  }

  @Test
  void everyPageIsInTheReadme() throws IOException {
    List<Page> pages = Page.all();

    assertThat(pages.getFirst().text())
        .contains(pages.stream().skip(1).map(page -> "(docs/" + page.name() + ")").toList());
  }

  private static List<String> anchors(Page page) {
    return page.prose()
        .lines()
        .filter(line -> line.startsWith("#"))
        .map(heading -> heading.replaceAll("[^\\w -]", "").strip())
        .map(words -> words.toLowerCase(Locale.ROOT).replace(' ', '-'))
        .toList();
  }
}
