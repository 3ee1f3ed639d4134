package io.millrace.examples;

import io.millrace.Millrace;
import io.millrace.api.Engine;
import io.millrace.api.Input;
import io.millrace.api.Query;

/** The two best players, kept up to date as scores come, and read at any moment. */
final class Leaderboard {
  record Score(String player, int points) {}

  record Standing(String player, long total) {}

  private Leaderboard() {}

  static void main() {
    try (Engine engine = Millrace.newEngine()) {
      // With no time of their own, rows are stamped on arrival, and send returns after the results.
      Input<Score> scores = engine.registerStream("scores", Score.class);
      Query best =
          engine.query(
              """
              SELECT player, SUM(points) AS total FROM scores
              GROUP BY player ORDER BY total DESC LIMIT 2
              """);
      best.subscribeToChanges(
          Standing.class,
          change -> IO.println((change.isRetraction() ? "- " : "+ ") + change.row()));

      scores.send(new Score("ann", 30));
      scores.send(new Score("bob", 20));
      scores.send(new Score("cy", 10));
      scores.send(new Score("cy", 25));

      IO.println(best.snapshot(Standing.class));
    }
  }
}
