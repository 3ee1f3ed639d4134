package io.millrace.compiler.script;

import static java.util.stream.Collectors.toMap;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Java functions and aggregates that scripts declare. */
public final class UserCode {
  private UserCode() {}

  public record Word(String text, int length) {}

  public static long twice(long x) {
    return 2 * x;
  }

  public static String twice(String text) {
    return text + text;
  }

  public static int orZero(@Nullable Integer x) {
    return x == null ? 0 : x;
  }

  public static @Nullable String blankToNull(String text) {
    return text.isBlank() ? null : text;
  }

  public static long total(long... terms) {
    return LongStream.of(terms).sum();
  }

  public static Instant later(Instant time, Duration delay) {
    return time.plus(delay);
  }

  public static Map<String, Integer> lengths(List<String> texts) {
    return texts.stream().collect(toMap(text -> text, String::length));
  }

  public static double half(BigDecimal x) {
    return x.doubleValue() / 2;
  }

  public static List<Word> words(String text) {
    return Stream.of(text.split(" ", -1)).map(word -> new Word(word, word.length())).toList();
  }

  public static class Squares {
    long total;

    public void add(long x) {
      total += x * x;
    }

    public long result() {
      return total;
    }
  }

  public static class RemovableSquares extends Squares {
    public void remove(long x) {
      total -= x * x;
    }
  }

  public static final class MergeableSquares extends Squares {
    public void merge(MergeableSquares later) {
      total += later.total;
    }
  }

  public static final class CompleteSquares extends RemovableSquares {
    public void merge(CompleteSquares later) {
      total += later.total;
    }
  }

  public static final class Trail {
    private final StringBuilder path = new StringBuilder();

    public void add(String step) {
      path.append('/').append(step);
    }

    public String result() {
      return path.toString();
    }
  }
}
