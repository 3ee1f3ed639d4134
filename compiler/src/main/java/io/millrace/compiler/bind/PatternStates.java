package io.millrace.compiler.bind;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.Recognition;
import io.millrace.grammar.tree.RowPattern;
import io.millrace.grammar.tree.RowPattern.Repetition;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.pattern.Automaton;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Turns a pattern into the states of an {@link Automaton}. It is first spelled out as a graph, with
 * counted repetitions unrolled; each state's targets are then the rows that it reaches by forks
 * alone, in the order in which a backtracking matcher would try them.
 */
final class PatternStates {
  private static final int MAX_NODES = 50_000;
  private static final int MAX_TARGETS = 1_000_000;
  private static final int MAX_VARIABLES = Long.SIZE;

  private enum Kind {
    ROW,
    FORK,
    /** The start of a round of a loop that may be its last. */
    ROUND,
    /** The end of such a round. It has the round's start, the way on, and the way out. */
    AGAIN,
    ANCHOR,
    END
  }

  private static final class Node {
    final Kind kind;
    final List<Node> next = new ArrayList<>();
    int state;

    Node(Kind kind) {
      this.kind = kind;
    }
  }

  /** In the order of the text. */
  final List<Name> variables = new ArrayList<>();

  final List<List<Integer>> states = new ArrayList<>();
  boolean hasAnchor;
  boolean hasExclusion;
  private final List<Node> rows = new ArrayList<>();
  private final Span span;
  private final boolean skipsRows;

  /** A match that ends early takes no row that it would rather leave; under DURATION it must. */
  private final boolean endsEarly;

  private int nodes;
  private int targets;

  PatternStates(Recognition clause) {
    RowPattern pattern = clause.pattern();
    span = clause.span();
    skipsRows = clause.skipsRows();
    endsEarly = clause.limit() != Recognition.Limit.DURATION;
    text(pattern);
    states.add(new ArrayList<>(List.of(-1, 0)));
    states.add(new ArrayList<>(List.of(-1, 0)));
    Node start = build(pattern, node(Kind.END), false);
    follow(start, Automaton.FIRST_START);
    follow(start, Automaton.START);
    rows.forEach(row -> follow(row.next.get(0), row.state));
  }

  /** The pattern as plans show it. Notes its variables. */
  String text(RowPattern pattern) {
    return switch (pattern) {
      case RowPattern.Variable variable -> {
        if (indexOf(variable.name()) < 0) {
          limit(variables.size() + 1, MAX_VARIABLES, "variables");
          variables.add(variable.name());
        }
        yield variable.name().text();
      }
      case RowPattern.Sequence sequence ->
          sequence.parts().stream().map(this::nested).collect(joining(" "));
      case RowPattern.Choice choice ->
          choice.choices().stream().map(this::text).collect(joining(" | "));
      case RowPattern.Permutation permutation ->
          permutation.parts().stream().map(this::text).collect(joining(", ", "PERMUTE(", ")"));
      case Repetition loop -> {
        String count =
            loop.most() == Repetition.ANY && loop.least() < 2
                ? (loop.least() == 0 ? "*" : "+")
                : "{"
                    + loop.least()
                    + ","
                    + (loop.most() == Repetition.ANY ? "" : loop.most())
                    + "}";
        yield nested(loop.body()) + count + (loop.reluctant() ? "?" : "");
      }
      default ->
          pattern instanceof RowPattern.Exclusion exclusion
              ? "{- " + text(exclusion.body()) + " -}"
              : "^";
    };
  }

  private String nested(RowPattern part) {
    return part instanceof RowPattern.Choice ? "(" + text(part) + ")" : text(part);
  }

  int indexOf(Name name) {
    return IntStream.range(0, variables.size())
        .filter(i -> variables.get(i).is(name.text()))
        .findAny()
        .orElse(-1);
  }

  private void limit(int count, int most, String what) {
    if (count > most) {
      throw new TextException(
          span,
          "spelled out, this pattern has more than %,d %s; count rows with COUNT in DEFINE instead"
              .formatted(most, what));
    }
  }

  private Node node(Kind kind, Node... next) {
    limit(++nodes, MAX_NODES, "steps");
    Node node = new Node(kind);
    node.next.addAll(List.of(next));
    return node;
  }

  private Node build(RowPattern pattern, Node next, boolean isExcluded) {
    limit(++nodes, MAX_NODES, "steps");
    if (pattern instanceof RowPattern.Variable variable) {
      Node row = node(Kind.ROW, next);
      row.state = states.size();
      states.add(
          new ArrayList<>(List.of(indexOf(variable.name()), isExcluded ? Automaton.EXCLUDED : 0)));
      rows.add(row);
      return row;
    } else if (pattern instanceof RowPattern.Sequence sequence) {
      Node first = next;
      for (int i = sequence.parts().size() - 1; i >= 0; i--) {
        first = build(sequence.parts().get(i), first, isExcluded);
      }
      return first;
    } else if (pattern instanceof RowPattern.Choice choice) {
      return node(
          Kind.FORK,
          choice.choices().stream()
              .map(each -> build(each, next, isExcluded))
              .toArray(Node[]::new));
    } else if (pattern instanceof RowPattern.Permutation permutation) {
      List<RowPattern> parts = permutation.parts();
      return skipsRows || parts.stream().allMatch(PatternStates::hasOneWay)
          ? permute(parts, new BitSet(), next, isExcluded, new HashMap<>())
          : node(Kind.FORK, orders(parts, List.of(), next, isExcluded).toArray(Node[]::new));
    } else if (pattern instanceof Repetition loop) {
      return repeat(loop, next, isExcluded);
    } else if (pattern instanceof RowPattern.Exclusion exclusion) {
      hasExclusion = true;
      return build(exclusion.body(), next, true);
    }
    hasAnchor = true;
    return node(Kind.ANCHOR, next);
  }

  /** Whether it is one or more variables in a row. */
  private static boolean hasOneWay(RowPattern pattern) {
    return pattern instanceof RowPattern.Variable
        || (pattern instanceof RowPattern.Sequence sequence
            && !sequence.parts().isEmpty()
            && sequence.parts().stream().allMatch(PatternStates::hasOneWay))
        || (pattern instanceof RowPattern.Choice choice
            && choice.choices().size() == 1
            && hasOneWay(choice.choices().get(0)));
  }

  /** Every way through one order is preferred to any through the next, so they share nothing. */
  private List<Node> orders(
      List<RowPattern> left, List<RowPattern> placed, Node next, boolean isExcluded) {
    if (left.isEmpty()) {
      return List.of(build(new RowPattern.Sequence(placed), next, isExcluded));
    }
    List<Node> orders = new ArrayList<>();
    for (int i = 0; i < left.size(); i++) {
      List<RowPattern> others = new ArrayList<>(left);
      List<RowPattern> longer = new ArrayList<>(placed);
      longer.add(others.remove(i));
      orders.addAll(orders(others, longer, next, isExcluded));
    }
    return List.copyOf(orders);
  }

  /** Any part that is left may come next; orders that have used the same parts share the rest. */
  private Node permute(
      List<RowPattern> parts, BitSet used, Node next, boolean isExcluded, Map<BitSet, Node> known) {
    Node fork = used.cardinality() == parts.size() ? next : known.get(used);
    if (fork == null) {
      fork = node(Kind.FORK);
      for (int i = used.nextClearBit(0); i < parts.size(); i = used.nextClearBit(i + 1)) {
        BitSet more = (BitSet) used.clone();
        more.set(i);
        fork.next.add(
            build(parts.get(i), permute(parts, more, next, isExcluded, known), isExcluded));
      }
      known.put(used, fork);
    }
    return fork;
  }

  private Node repeat(Repetition loop, Node next, boolean isExcluded) {
    Node first = next;
    if (loop.most() == Repetition.ANY) {
      first = node(Kind.FORK);
      choose(first, round(loop, first, next, isExcluded), next, loop.reluctant());
    } else {
      for (int i = loop.least(); i < loop.most(); i++) {
        Node round = round(loop, first, next, isExcluded);
        first = choose(node(Kind.FORK), round, next, loop.reluctant());
      }
    }
    for (int i = 0; i < loop.least(); i++) {
      first = i == 0 ? round(loop, first, next, isExcluded) : build(loop.body(), first, isExcluded);
    }
    return first;
  }

  private Node round(Repetition loop, Node again, Node exit, boolean isExcluded) {
    if (hasOneWay(loop.body())) {
      return build(loop.body(), again, isExcluded);
    }
    Node round = node(Kind.ROUND);
    round.next.add(build(loop.body(), node(Kind.AGAIN, round, again, exit), isExcluded));
    return round;
  }

  private static Node choose(Node fork, Node body, Node exit, boolean reluctant) {
    fork.next.addAll(reluctant ? List.of(exit, body) : List.of(body, exit));
    return fork;
  }

  private void follow(Node from, int state) {
    reach(from, state, Set.of(), new HashSet<>());
  }

  /**
   * A round of a loop that has taken no row is its last. Returns whether the search has met the
   * end.
   *
   * @param path the rounds that were entered on the way here
   */
  private boolean reach(Node node, int state, Set<Node> path, Set<List<Node>> visited) {
    limit(++targets, MAX_TARGETS, "ways from one step to the next");
    List<Integer> found = states.get(state);
    return switch (node.kind) {
      case ROW -> {
        if (visited.add(List.of(node))) {
          found.add(node.state);
        }
        yield false;
      }
      case END -> {
        found.set(1, found.get(1) | Automaton.ACCEPTS);
        yield endsEarly;
      }
      case ANCHOR ->
          state == Automaton.FIRST_START && reach(node.next.get(0), state, path, visited);
      case AGAIN -> {
        Set<Node> outside = new LinkedHashSet<>(path);
        yield reach(
            node.next.get(outside.remove(node.next.get(0)) ? 2 : 1), state, outside, visited);
      }
      case ROUND -> {
        Set<Node> within = new LinkedHashSet<>(path);
        within.add(node);
        yield reach(node.next.get(0), state, within, visited);
      }
      default -> fork(node, state, path, visited);
    };
  }

  /**
   * Where a fork leads depends only on the rounds that were entered on the way, so that is tried
   * once.
   */
  private boolean fork(Node fork, int state, Set<Node> path, Set<List<Node>> visited) {
    List<Node> way = Stream.concat(Stream.of(fork), path.stream()).toList();
    return visited.add(way)
        && fork.next.stream().anyMatch(choice -> reach(choice, state, path, visited));
  }

  /** The fewest rows of a match that can come before a row of each variable. */
  int[] depths() {
    int[] byVariable = new int[variables.size()];
    Arrays.fill(byVariable, Integer.MAX_VALUE);
    Set<Integer> seen = new HashSet<>();
    List<Integer> level = List.of(Automaton.FIRST_START, Automaton.START);
    for (int depth = 0; !level.isEmpty(); depth++) {
      level = level.stream().flatMap(state -> targets(state).stream()).filter(seen::add).toList();
      for (int state : level) {
        byVariable[variable(state)] = Math.min(byVariable[variable(state)], depth);
      }
    }
    return byVariable;
  }

  List<Integer> targets(int state) {
    return states.get(state).subList(2, states.get(state).size());
  }

  int variable(int state) {
    return states.get(state).get(0);
  }

  /**
   * The variables that can match the first row of a match, or else those that can match another.
   */
  Set<Integer> variablesAt(boolean first) {
    IntStream from =
        first
            ? IntStream.rangeClosed(0, Automaton.START)
            : IntStream.range(Automaton.START + 1, states.size());
    return from.boxed()
        .flatMap(state -> targets(state).stream())
        .map(this::variable)
        .collect(toCollection(TreeSet::new));
  }
}
