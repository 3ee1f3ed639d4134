package io.millrace.runtime.operator;

import static io.millrace.runtime.value.Ticks.NEVER;

import io.millrace.api.Ending;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Runs a stage past the end of its input.
 *
 * <p>A window's clock stops at the last row of the input, or at the last row that the window itself
 * is fed if that is later, as it is where a slide below takes its boundary. That is known only once
 * the operators below have finished. So they run first, into a {@link Relay}; then the clock goes
 * back, and the relay plays their rows to the operators above.
 */
final class LastInstants {
  private final Stage stage;
  private final Failures failures;
  private final List<Operator> operators;
  private final BitSet finished = new BitSet();

  LastInstants(Stage stage, Failures failures) {
    this.stage = stage;
    this.failures = failures;
    operators = stage.operators;
  }

  void run(long last, Ending ending) {
    for (int i = 0; i < operators.size(); i++) {
      if (operators.get(i) instanceof Relay relay) {
        relay.record();
        finish(i - relay.below, i, last, ending);
        relay.play();
      }
    }
    finish(0, operators.size(), last, ending);
    stage.now = last;
    operators.forEach(Operator::ended);
    closeAll(operators);
  }

  private void finish(int from, int to, long last, Ending ending) {
    List<Operator> running = new ArrayList<>();
    for (int i = finished.nextClearBit(from); i < to; i = finished.nextClearBit(i + 1)) {
      Operator operator = operators.get(i);
      operator.end(Math.max(last, operator.lastFed()), ending);
      running.add(operator);
    }
    finished.set(from, to);
    closeAll(running);
  }

  private void closeAll(List<Operator> running) {
    for (long next = firstDeadline(running); next != NEVER; next = firstDeadline(running)) {
      stage.now = next;
      stage.rowTime = next;
      for (Operator operator : running) {
        operator.step(next);
      }
      failures.close();
    }
    failures.close();
  }

  private static long firstDeadline(List<Operator> running) {
    return running.stream().mapToLong(Operator::deadline).min().orElse(NEVER);
  }
}
