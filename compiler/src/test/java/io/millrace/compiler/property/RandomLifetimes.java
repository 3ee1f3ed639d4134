package io.millrace.compiler.property;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Draws the windows of {@link Lifetimes}, and streams with a time of their own. */
final class RandomLifetimes {
  private final RandomProgram program;

  RandomLifetimes(RandomProgram program) {
    this.program = program;
  }

  /** An input or a view that is a stream, now and then with a new time. */
  Source stream(int depth) {
    Choices choices = program.choices;
    return choices.part(
        "stream",
        () -> {
          Source source = choices.of(Feed.S, Feed.U, Feed.S, Feed.SKEWED, Feed.SHARED);
          if (depth > 0 && choices.oneIn(3)) {
            Definition view = program.drawView(depth - 1);
            source = view.shape().isStream() ? view : source;
          }
          return program.tries(Feature.RETIMING, 5) ? retimed(source) : source;
        });
  }

  private Source retimed(Source source) {
    Choices choices = program.choices;
    List<Integer> numbers = columns(source, Kind.INTEGER);
    if (numbers.isEmpty() || !choices.oneIn(2)) {
      return program.declare(
          Retimed.shift(source, choices.of(1, -1) * Window.drawDuration(choices)));
    }
    return program.declare(
        new Retimed(program.name("v"), source, 0, OptionalInt.of(choices.of(numbers))));
  }

  private static List<Integer> columns(Source source, Kind kind) {
    return IntStream.range(0, source.columns().size())
        .filter(i -> source.columns().get(i).kind() == kind)
        .boxed()
        .toList();
  }

  From windowed(Source source, String cql, int depth) {
    Choices choices = program.choices;
    List<String> names = Term.names(source.columns());
    List<Integer> keys = Window.drawKeys(choices, names.size());
    List<Integer> numbers = columns(source, choices.of(Kind.INTEGER, Kind.REAL));
    String start = cql + " [" + Window.partition(keys, names);
    int form = choices.below(6);
    int count = choices.of(1, 2, 3);
    if (form == 0) {
      String text = start + "INSTANTS " + count + "]";
      return program.from.read(source, new Lifetimes.Instants(keys, count), text);
    } else if (form == 1 && source.shape() != Source.Shape.UNORDERED) {
      long range = Window.drawDuration(choices);
      String text = start + "FIRST RANGE " + Window.duration(range) + "]";
      return program.from.read(source, new Lifetimes.FirstRange(keys, range), text);
    } else if (form == 2 && !numbers.isEmpty()) {
      int column = choices.of(numbers);
      String text = start + "RANGE " + count + " ON " + names.get(column) + "]";
      return program.from.read(source, new Lifetimes.RangeOn(keys, count, column), text);
    }
    return intervals(source, start, depth);
  }

  private From intervals(Source source, String start, int depth) {
    Choices choices = program.choices;
    List<String> names = Term.names(source.columns());
    List<Integer> numbers = columns(source, Kind.INTEGER);
    List<Integer> ends = new ArrayList<>();
    Supplier<String> seconds =
        () -> {
          int column = choices.of(numbers);
          ends.add(column);
          return "(%s %% %d)".formatted(names.get(column), Lifetimes.Intervals.LONGEST);
        };
    long range = choices.oneIn(3) ? Window.drawDuration(choices) : 0;
    String text = range > 0 ? " RANGE " + Window.duration(range) : "";
    if (range == 0 && !numbers.isEmpty() && choices.oneIn(2)) {
      text += " RANGE " + seconds.get() + choices.of(" SECONDS", "", " * 1 SECOND");
    }
    if (!numbers.isEmpty() && choices.oneIn(2)) {
      text += " UNTIL ELEMENT_TIME + " + seconds.get() + " * 1 SECOND";
    }
    Reading reading = program.read(source, new Lifetimes.Intervals(range, ends));
    String alias = program.name("t");
    if (text.isEmpty() || choices.oneIn(2)) {
      Source other = stream(depth);
      int column = choices.below(names.size());
      List<Integer> fitting = columns(other, source.columns().get(column).kind());
      if (fitting.isEmpty()) {
        text += text.isEmpty() ? "RANGE UNBOUNDED" : "";
      } else {
        Lifetimes.Clip clip =
            new Lifetimes.Clip(
                other, column, choices.of(fitting), !choices.oneIn(4), choices.oneIn(2));
        program.use(other);
        reading = reading.clipped(clip);
        text += clipping(clip, alias + "." + names.get(column));
      }
    }
    return From.item(reading.item(start + text + "]"), alias, source.columns());
  }

  private String clipping(Lifetimes.Clip clip, String column) {
    return " UNTIL %sSTREAM %s %s ON %s %s %3$s.%s"
        .formatted(
            clip.isLater() ? "LATER " : "",
            clip.other().name(),
            program.name("t"),
            column,
            clip.isEqual() ? "=" : "<>",
            Term.names(clip.other().columns()).get(clip.otherColumn()));
  }
}
