package io.millrace.runtime.pattern;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a partition's threads over one row, for the patterns in which a thread's future depends on
 * its state alone: those that skip past the last row, have no time limit, and whose conditions read
 * no register. The outcome is {@link Stepper}'s. But it depends only on the threads' states and on
 * the variables that the row fits, so it is worked out once, as in a lazy DFA.
 */
final class Transitions {
  static final int MAX_VARIABLES = 8;

  /** Past this, a move is worked out each time that it is made. */
  private static final int MAX_NODES = 1_000;

  /** The states of a partition's threads, and the moves from there by the variables that fit. */
  static final class Node {
    private final List<Integer> states;
    private final int start;
    private final @Nullable Move[] moves;

    private Node(List<Integer> states, int start, int variables) {
      this.states = states;
      this.start = start;
      moves = new Move[1 << variables];
    }
  }

  /** For each of the next threads, its state and the thread that it follows from. */
  private static final class Move {
    final int[] sources;
    final int[] states;

    /** Whether the last of them is a match. */
    final boolean completes;

    final int kept;

    /** Whether each follows from the thread that is in its own place, or from a later one. */
    final boolean isInPlace;

    final Node to;

    Move(List<Integer> sources, List<Integer> states, boolean completes, Node to) {
      this.sources = sources.stream().mapToInt(source -> source).toArray();
      this.states = states.stream().mapToInt(state -> state).toArray();
      this.completes = completes;
      this.to = to;
      kept = to.states.size();
      isInPlace = IntStream.range(0, sources.size()).allMatch(i -> sources.get(i) >= i);
    }
  }

  private final Matcher matcher;
  private final Stepper stepper;
  private final Automaton automaton;
  private final int variables;
  private final Map<List<Integer>, Node> nodes = new HashMap<>();
  private final Node first;

  Transitions(Matcher matcher, Stepper stepper, Automaton automaton) {
    this.matcher = matcher;
    this.stepper = stepper;
    this.automaton = automaton;
    variables = automaton.variableCount();
    first = new Node(List.of(), Automaton.FIRST_START, variables);
  }

  void step(Partition partition, long fits) {
    Move move = move(partition, (int) fits & (first.moves.length - 1));
    partition.lastRow = stepper.rowNumber;
    partition.node = move.to;
    int count = move.states.length;
    boolean isInPlace = move.isInPlace && count <= partition.size();
    int next = isInPlace ? partition.head : partition.reserve(count);
    for (int i = 0; i < count; i++) {
      int source = partition.head + move.sources[i];
      boolean isStart = source == partition.end;
      int state = move.states[i];
      matcher.advance(
          automaton.variables[state],
          matcher.row,
          isStart ? stepper.start : partition,
          isStart ? 0 : source,
          partition,
          next + i);
      partition.set(next + i, Threads.STATE, state);
    }
    if (isInPlace) {
      partition.truncate(next + count);
    } else {
      partition.replaceWith(next, count);
    }
    if (move.completes) {
      stepper.complete(partition, partition, next + count - 1);
      partition.truncate(next + move.kept);
    }
  }

  private Move move(Partition partition, int fits) {
    Node node = partition.lastRow == 0 ? first : partition.node;
    if (node == null) {
      node = node(partition.states());
    }
    Move move = node.moves[fits];
    if (move == null) {
      move = workOut(node, fits);
      node.moves[fits] = nodes.size() < MAX_NODES ? move : null;
    }
    return move;
  }

  private Node node(List<Integer> states) {
    Node node = nodes.get(states);
    if (node == null) {
      node = new Node(List.copyOf(states), Automaton.START, variables);
      if (nodes.size() < MAX_NODES) {
        nodes.put(node.states, node);
      }
    }
    return node;
  }

  /** A thread is needless if those before it can go to every state that it can. */
  private Move workOut(Node node, int fits) {
    List<Integer> sources = new ArrayList<>();
    List<Integer> states = new ArrayList<>();
    BitSet offered = new BitSet();
    for (int source = 0; source <= node.states.size(); source++) {
      int state = source < node.states.size() ? node.states.get(source) : node.start;
      for (int target : automaton.targets[state]) {
        int[] onward = automaton.targets[target];
        boolean completes = automaton.accepts(target);
        if ((fits >>> automaton.variables[target] & 1) == 0
            || (!completes && IntStream.of(onward).allMatch(offered::get))) {
          continue;
        }
        sources.add(source);
        states.add(target);
        IntStream.of(onward).forEach(offered::set);
        if (completes) {
          int kept = states.size() - (onward.length == 0 ? 1 : 0);
          return new Move(sources, states, true, node(states.subList(0, kept)));
        }
      }
    }
    return new Move(sources, states, false, node(states));
  }
}
