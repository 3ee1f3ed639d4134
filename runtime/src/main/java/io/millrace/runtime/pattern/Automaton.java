package io.millrace.runtime.pattern;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A pattern's states. Each but the first two stands for a row that has been matched to a variable,
 * and lists the states that the next row can lead to, the preferred first.
 */
public final class Automaton {
  /** Where a match starts: on a partition's first row, and on any other. */
  public static final int FIRST_START = 0;

  public static final int START = 1;

  /** A state is given as its variable, the sum of these flags, and its targets. */
  public static final int ACCEPTS = 1;

  public static final int EXCLUDED = 2;

  final int[] variables;
  final int[][] targets;
  private final int[] flags;

  /** A bit for each variable that can match a row other than the first. */
  final long laterVariables;

  public Automaton(List<List<Integer>> states) {
    variables = states.stream().mapToInt(state -> state.get(0)).toArray();
    flags = states.stream().mapToInt(state -> state.get(1)).toArray();
    targets =
        states.stream()
            .map(state -> state.stream().skip(2).mapToInt(target -> target).toArray())
            .toArray(int[][]::new);

    laterVariables =
        Stream.of(targets)
            .skip(START + 1)
            .flatMapToInt(IntStream::of)
            .mapToLong(state -> 1L << variables[state])
            .reduce(0, (some, more) -> some | more);
  }

  int variableCount() {
    return IntStream.of(variables).max().orElse(-1) + 1;
  }

  boolean accepts(int state) {
    return (flags[state] & ACCEPTS) != 0;
  }

  boolean isExcluded(int state) {
    return (flags[state] & EXCLUDED) != 0;
  }
}
