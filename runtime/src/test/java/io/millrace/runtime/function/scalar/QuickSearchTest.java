package io.millrace.runtime.function.scalar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.runtime.value.ValueException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QuickSearchTest {
  private static final List<String> PIECES =
      List.of(
          ("a a b b - & . . ( ( ( ) ) ) (?: | | ^ $ * + ? ? {2} {1,} {1,2} { } [ [ ] ] [^ [ab] [^a] [a-c]"
                  + " [a-] [^&] \\d \\W \\s \\S \\b \\. \\- \\] \\n 1 _ é :")
              .split(" "));
  private static final List<String> LETTERS =
      List.of(
          "a", "a", "b", "b", "c", "-", "&", "1", ".", "]", "^", "\n", "\r", " ", "\013", "é",
          "😀");

  private final Random random = new Random(Long.getLong("millrace.seed", 1));

  private String some(List<String> parts, int most) {
    return Stream.generate(() -> parts.get(random.nextInt(parts.size())))
        .limit(random.nextInt(most + 1))
        .collect(Collectors.joining());
  }

  @Test
  void bothEnginesFindTheSameMatches() {
    int compared = 0;
    for (int round = 0; round < 60_000; round++) {
      String source = some(PIECES, 9);
      Regex quick;
      try {
        quick = new Regex(source);
      } catch (ValueException invalid) {
        continue;
      }
      if (QuickSearch.translate(source) != null) {
        compared++;
        Regex linear = new Regex("(?s)" + source);
        for (int i = 0; i < 8; i++) {
          String text = some(LETTERS, 8);
          assertThat(quick.all(text))
              .as("%s in %s", source, text)
              .containsExactlyElementsOf(linear.all(text));
        }
      }
    }
    assertThat(compared).isGreaterThan(5_000);
  }

  @Test
  void givesUpWhereItWouldBacktrackForLong() {
    String source = "a*a*a*a*a*a*b";
    String text = "a".repeat(10_000) + "cab";
    assertThatThrownBy(() -> new QuickSearch(QuickSearch.translate(source), text).find(0))
        .isInstanceOf(QuickSearch.GaveUp.class);
    assertThat(new Regex(source).first(text).groups()).containsExactly("ab");
  }

  @Test
  void leavesRepeatedGroupsAndManyChoicesAlone() {
    assertThat(QuickSearch.translate("(&|^)id=([^&]*)")).isNotNull();
    assertThat(QuickSearch.translate("(a|b)*")).isNull();
    assertThat(QuickSearch.translate("(|)".repeat(9))).isNull();
  }
}
