package io.millrace.compiler.property;

import static java.util.Comparator.comparingLong;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.ShrinkingDistance;

/** A generated value that jqwik can shrink, by pruning the decisions that made it. */
public final class Drawn<T> implements Shrinkable<T> {
  static final long SEED = Long.getLong("millrace.seed", 0);

  private final Function<Choices, T> generator;
  private final T value;
  private final Choices.Node tree;

  private Drawn(Function<Choices, T> generator, Choices choices) {
    this.generator = generator;
    value = generator.apply(choices);
    tree = choices.tree();
  }

  public static <T> Arbitrary<T> by(Function<Choices, T> generator) {
    return Arbitraries.fromGenerator(
        random -> new Drawn<>(generator, new Choices(new Random(random.nextLong() + SEED))));
  }

  @Override
  public T value() {
    return value;
  }

  @Override
  public ShrinkingDistance distance() {
    return ShrinkingDistance.of(tree.weight());
  }

  @Override
  public Stream<Shrinkable<T>> shrink() {
    return simpler(tree).stream()
        .sorted(comparingLong(Choices.Node::weight))
        .map(candidate -> new Drawn<>(generator, new Choices(candidate)));
  }

  private static List<Choices.Node> simpler(Choices.Node node) {
    List<Choices.Node> found = new ArrayList<>();
    IntStream.of(0, node.value() / 2, node.value() - 1)
        .filter(value -> value >= 0 && value < node.value())
        .distinct()
        .forEach(value -> found.add(Choices.Node.decision(value)));
    List<Choices.Node> children = node.children();
    if (!children.isEmpty()) {
      found.add(Choices.Node.part(node.label(), List.of()));
      descendants(node).filter(inner -> inner.label().equals(node.label())).forEach(found::add);
    }
    for (int i = 0; i < children.size(); i++) {
      if (node.label().equals("list")) {
        found.add(Choices.Node.part("list", children.subList(0, i)));
        found.add(replace(node, i, List.of()));
      }
      for (Choices.Node child : simpler(children.get(i))) {
        found.add(replace(node, i, List.of(child)));
      }
    }
    return found;
  }

  private static Stream<Choices.Node> descendants(Choices.Node node) {
    return node.children().stream()
        .flatMap(child -> Stream.concat(Stream.of(child), descendants(child)));
  }

  private static Choices.Node replace(Choices.Node node, int index, List<Choices.Node> with) {
    List<Choices.Node> children = new ArrayList<>(node.children());
    children.remove(index);
    children.addAll(index, with);
    return Choices.Node.part(node.label(), children);
  }
}
