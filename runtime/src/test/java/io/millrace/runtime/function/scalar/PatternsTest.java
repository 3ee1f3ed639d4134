package io.millrace.runtime.function.scalar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.runtime.value.ValueException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class PatternsTest {
  @Test
  void likeAgreesWithItsRegularExpression() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      String text = draw(random, "a", "A", "😀", "%");
      String pattern = draw(random, "a", "😀", "%", "%", "_", "\\%");
      String regex = pattern.replaceAll("(?<!\\\\)%", ".*").replace('_', '.');
      assertThat(LikeFunctions.like(text, new LikePattern(pattern)))
          .as("%s LIKE %s", text, pattern)
          .isEqualTo(text.matches(regex));
      assertThat(LikeFunctions.ilike(text, new LikePattern(pattern)))
          .isEqualTo(text.matches("(?i)" + regex));
    }
  }

  @Test
  void nothingBacktracksWithoutEnd() {
    String text = "a".repeat(20_000);
    assertThat(LikeFunctions.like(text, new LikePattern("%a".repeat(100) + "b"))).isFalse();
    assertThat(RegexFunctions.like(text, new Regex("^(a+)+b"))).isFalse();
  }

  @Test
  void escapeTakesTheBackslashesPlace() {
    assertThat(LikeFunctions.likeEscape("a!%\\!!!\\", "!")).isEqualTo("a\\%\\\\\\!\\\\");
    assertThat(LikeFunctions.likeEscape("a\\%", "\\")).isEqualTo("a\\%");
    assertThat(LikeFunctions.likeEscape("a\\%", "")).isEqualTo("a\\\\%");
  }

  @Test
  void aHugeRegularExpressionIsRefused() {
    for (String source :
        List.of(
            "((a{1000}){1000}){1000}",
            "(([)]{999}){999}){999}",
            "(a?){1000}b?",
            "^{1000}".repeat(9),
            "((\\){99,}){99,}){99,}",
            "(".repeat(101) + ")".repeat(101),
            "a".repeat(10_001))) {
      assertThatThrownBy(() -> new Regex(source))
          .isInstanceOf(ValueException.class)
          .hasMessageContaining("at most");
    }
  }

  @Test
  void theLargestRegularExpressionsRun() {
    for (String source :
        List.of(
            "a{0,1000}",
            "a?".repeat(1000),
            "(a?){500}",
            "(a{1000}){9}|",
            "[" + "a".repeat(9990) + "]",
            "(".repeat(100) + "a" + ")*".repeat(100),
            "^{1000}",
            "(){1000}",
            "()".repeat(1000))) {
      assertThat(RegexFunctions.position("aaa", new Regex(source))).isEqualTo(1);
    }
  }

  @Test
  void anEmptyMatchNeverSplitsACharacter() {
    assertThat(RegexFunctions.replace("a😀", new Regex("x*"), "-", "g")).isEqualTo("-a-😀-");
    assertThat(RegexFunctions.split("a😀b", new Regex(""))).containsExactly("a", "😀", "b");
  }

  private static String draw(Random random, String... pieces) {
    return random
        .ints(random.nextInt(7), 0, pieces.length)
        .mapToObj(i -> pieces[i])
        .collect(Collectors.joining());
  }
}
