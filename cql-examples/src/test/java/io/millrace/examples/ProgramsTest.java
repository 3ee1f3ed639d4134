package io.millrace.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProgramsTest {
  @Test
  void theLeaderboardFollowsTheScores() {
    assertThat(printedBy(Leaderboard::main))
        .containsExactly(
            "+ Standing[player=ann, total=30]",
            "+ Standing[player=bob, total=20]",
            "- Standing[player=bob, total=20]",
            "+ Standing[player=cy, total=35]",
            "[Standing[player=cy, total=35], Standing[player=ann, total=30]]");
  }

  @Test
  void theEditedAlarmCountsTheEarlierPayments() {
    assertThat(printedBy(LiveEdit::main)).containsExactly("Alarm[card=gold, spent=80]");
  }

  private static List<String> printedBy(Runnable program) {
    PrintStream out = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      program.run();
    } finally {
      System.setOut(out);
    }
    return printed.toString(UTF_8).lines().toList();
  }
}
