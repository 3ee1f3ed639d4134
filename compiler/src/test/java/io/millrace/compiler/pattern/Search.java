package io.millrace.compiler.pattern;

import io.millrace.compiler.pattern.Clause.Condition;
import io.millrace.compiler.pattern.Clause.Limit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import net.jqwik.api.Assume;
import org.jspecify.annotations.Nullable;

/**
 * Looks for the match that starts at one row, as SQL:2016 defines it: tries every way through the
 * pattern in order of preference, and takes the first that fits. The answer is decided at the time
 * of the latest row, or lack of one, that the search has had to look at.
 */
final class Search {
  private static final int MAX_TRIES = 200_000;

  /** What is left of the pattern. Gives the whole match, or null. */
  private interface Rest extends BiFunction<Mapping, Offer, @Nullable Mapping> {}

  /** The row that the next variable is to take, and what has come of it. */
  private static final class Offer {
    final int index;
    boolean isWanted;
    boolean hasFitted;

    Offer(int index) {
      this.index = index;
    }
  }

  final @Nullable Mapping match;
  long decidedAt;

  private final Clause clause;
  private final List<Event> rows;

  /** The first row that is out of reach, and the time at which it is sure that no other is in. */
  private final int end;

  private final long endTime;
  private int tries;

  /** A wait for a row that does not come ends at {@code givesUpAt}, unless a limit is sooner. */
  Search(Clause clause, List<Event> rows, int start, long givesUpAt) {
    this.clause = clause;
    this.rows = rows;
    decidedAt = rows.get(start).time();
    long deadline =
        clause.limit() == Limit.NONE ? Long.MAX_VALUE : decidedAt + clause.seconds() * Event.SECOND;
    long reach = clause.limit() == Limit.WITHIN_INCLUSIVE ? deadline : deadline - 1;
    end = (int) rows.stream().filter(row -> row.time() <= reach).count();
    endTime = Math.min(deadline, givesUpAt);
    match =
        match(clause.pattern(), false, this::finish)
            .apply(new Mapping(rows, List.of()), new Offer(start));
  }

  private @Nullable Mapping finish(Mapping mapping, Offer offer) {
    if (clause.limit() != Limit.DURATION) {
      return mapping;
    }
    lookAt(offer.index);
    return offer.index == end ? mapping : null;
  }

  private void lookAt(int index) {
    decidedAt = Math.max(decidedAt, index < end ? rows.get(index).time() : endTime);
  }

  private Rest match(Regex pattern, boolean isExcluded, Rest rest) {
    return (mapping, offer) -> {
      Assume.that(++tries < MAX_TRIES);
      return unfold(pattern, isExcluded, rest).apply(mapping, offer);
    };
  }

  private Rest unfold(Regex pattern, boolean isExcluded, Rest rest) {
    return switch (pattern) {
      case Regex.Variable variable ->
          (mapping, offer) ->
              take(
                  mapping, offer, new Mapping.Step(offer.index, variable.name(), isExcluded), rest);
      case Regex.Sequence sequence -> {
        Rest whole = rest;
        for (int i = sequence.parts().size() - 1; i >= 0; i--) {
          whole = match(sequence.parts().get(i), isExcluded, whole);
        }
        yield whole;
      }
      case Regex.Choice choice ->
          firstOf(choice.parts().stream().map(part -> match(part, isExcluded, rest)).toList());
      case Regex.Permutation permutation ->
          match(new Regex.Choice(orders(permutation.parts())), isExcluded, rest);
      case Regex.Repetition loop -> repeat(loop, 0, isExcluded, rest);
      case Regex.Exclusion exclusion -> match(exclusion.body(), true, rest);
      default -> (mapping, offer) -> offer.index == 0 ? rest.apply(mapping, offer) : null;
    };
  }

  private static Rest firstOf(List<Rest> ways) {
    return (mapping, offer) -> {
      for (Rest way : ways) {
        Mapping found = way.apply(mapping, offer);
        if (found != null) {
          return found;
        }
      }
      return null;
    };
  }

  /** In lexicographic order. Where rows are skipped, every part that is left is a next step. */
  private List<Regex> orders(List<Regex> parts) {
    if (parts.size() == 1) {
      return parts;
    }
    List<Regex> orders = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      List<Regex> others = new ArrayList<>(parts);
      Regex first = others.remove(i);
      List<Regex> tails =
          clause.skipsRows() ? List.of(new Regex.Permutation(others)) : orders(others);
      tails.forEach(tail -> orders.add(new Regex.Sequence(List.of(first, tail))));
    }
    return orders;
  }

  /** Once there are enough rounds, one that takes no row is the last. */
  private Rest repeat(Regex.Repetition loop, int done, boolean isExcluded, Rest rest) {
    int least = loop.quantifier().least();
    if (done == loop.quantifier().most()) {
      return rest;
    }
    Rest round =
        (before, offer) -> {
          Rest again =
              (after, next) ->
                  done + 1 >= least && after.steps().size() == before.steps().size()
                      ? rest.apply(after, next)
                      : repeat(loop, done + 1, isExcluded, rest).apply(after, next);
          return match(loop.body(), isExcluded, again).apply(before, offer);
        };
    return done < least
        ? round
        : firstOf(loop.isReluctant() ? List.of(rest, round) : List.of(round, rest));
  }

  private @Nullable Mapping take(Mapping before, Offer offer, Mapping.Step step, Rest rest) {
    offer.isWanted = true;
    lookAt(offer.index);
    Mapping mapping = before.plus(step);
    Condition condition = clause.definitions().get(step.variable());
    if (offer.index == end || (condition != null && !condition.isTrue().test(mapping))) {
      return null;
    }
    offer.hasFitted = true;
    for (int index = offer.index + 1; ; index++) {
      Offer next = new Offer(index);
      Mapping found = rest.apply(mapping, next);
      if (found != null && !next.isWanted) {
        return found;
      }
      lookAt(index);
      if (!clause.skipsRows() || next.hasFitted || index == end) {
        return found;
      }
    }
  }
}
