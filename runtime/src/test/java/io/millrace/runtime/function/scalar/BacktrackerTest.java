package io.millrace.runtime.function.scalar;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BacktrackerTest {
  private static final List<String> TOKENS =
      List.of(
          "a",
          "a",
          "b",
          "b",
          "1",
          ".",
          "(",
          "(",
          "(?:",
          ")",
          ")",
          ")",
          "|",
          "|",
          "*",
          "+",
          "?",
          "^",
          "$",
          "[",
          "]",
          "-",
          "[ab]",
          "[^a]",
          "[a-c1]",
          "[^\\d-]",
          "(a|ab)",
          "(b*)",
          "(a)",
          "\\d",
          "\\W",
          "\\s",
          "\\S",
          "\\.",
          "\\b",
          "\\n",
          "{2}",
          "{0,2}",
          "{1,}",
          "{",
          "}",
          "é",
          "(?i)",
          "[[:alpha:]]");
  private static final List<String> LETTERS =
      List.of("a", "a", "a", "b", "b", "c", "A", "1", "-", ".", "]", " ", "\n", "é", "😀");

  private final Random random = new Random(1);

  @Test
  void findsWhatRe2Finds() {
    int compared = 0;
    for (int i = 0; i < 20_000; i++) {
      String source = draw(TOKENS, 8);
      Pattern pattern;
      try {
        pattern = Pattern.compile(source, Pattern.DOTALL);
      } catch (PatternSyntaxException e) {
        continue;
      }
      Backtracker quick = RegexSteps.compile(source);
      for (int j = 0; j < 10 && quick != null; j++, compared++) {
        String skipped = draw(LETTERS, 2);
        String text = skipped + draw(LETTERS, 9);
        assertThat(quick.find(text, skipped.length()))
            .as("%s in '%s' after '%s'", source, text, skipped)
            .isEqualTo(Regex.marks(pattern.matcher(text), skipped.length()));
      }
    }
    assertThat(compared).isGreaterThan(40_000);
  }

  @Test
  void triesNoChoiceTwice() {
    Backtracker quick = requireNonNull(RegexSteps.compile("(a+)+(a|aa)+b"));
    assertThat(quick.find("a".repeat(1_000), 0)).isNull();
  }

  private String draw(List<String> from, int bound) {
    return random
        .ints(random.nextInt(bound), 0, from.size())
        .mapToObj(from::get)
        .collect(joining());
  }
}
