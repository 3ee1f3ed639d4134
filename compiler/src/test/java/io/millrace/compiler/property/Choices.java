package io.millrace.compiler.property;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The decisions of a generator, drawn at random or replayed from a tree. Any tree replays to a
 * valid value, and 0 is the simplest decision, so pruning the tree shrinks the value.
 */
public final class Choices {
  /** A decision if it has no label, and else the decisions of one part of the value. */
  record Node(String label, int value, List<Node> children) {
    static Node part(String label, List<Node> children) {
      return new Node(label, 0, List.copyOf(children));
    }

    static Node decision(int value) {
      return new Node("", value, List.of());
    }

    long weight() {
      return 1 + value + children.stream().mapToLong(Node::weight).sum();
    }
  }

  private static final Node SIMPLEST = Node.decision(0);

  private final @Nullable Random random;
  private List<Node> replayed;
  private List<Node> made = new ArrayList<>();

  Choices(Random random) {
    this.random = random;
    replayed = List.of();
  }

  Choices(Node tree) {
    random = null;
    replayed = tree.children();
  }

  Node tree() {
    return Node.part("root", made);
  }

  public int below(int bound) {
    int value = random == null ? Math.min(next().value(), bound - 1) : random.nextInt(bound);
    made.add(Node.decision(value));
    return value;
  }

  /** True once in so many times; false is the simpler. */
  public boolean oneIn(int times) {
    boolean value = random == null ? next().value() > 0 : random.nextInt(times) == 0;
    made.add(Node.decision(value ? 1 : 0));
    return value;
  }

  public <T> T of(List<T> options) {
    return options.get(below(options.size()));
  }

  @SafeVarargs
  public final <T> T of(T... options) {
    return options[below(options.length)];
  }

  /** Keeps a part's decisions apart, so that they shrink without shifting the others. */
  public <T> T part(String label, Supplier<T> generator) {
    List<Node> outerReplayed = replayed;
    List<Node> outerMade = made;
    replayed = next().children();
    made = new ArrayList<>();
    T value = generator.get();
    outerMade.add(Node.part(label, made));
    replayed = outerReplayed;
    made = outerMade;
    return value;
  }

  <T> Optional<T> optional(int oneIn, Supplier<T> generator) {
    return part("optional", () -> oneIn(oneIn) ? Optional.of(generator.get()) : Optional.empty());
  }

  public <T> List<T> list(int least, int most, Supplier<T> generator) {
    return part(
        "list",
        () -> {
          int size = random == null ? replayed.size() : random.nextInt(least, most + 1);
          List<T> elements = new ArrayList<>();
          while (elements.size() < Math.max(least, Math.min(most, size))) {
            elements.add(part("element", generator));
          }
          return elements;
        });
  }

  private Node next() {
    return made.size() < replayed.size() ? replayed.get(made.size()) : SIMPLEST;
  }
}
