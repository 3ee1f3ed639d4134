package io.millrace.runtime.function.scalar;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Type;
import io.millrace.runtime.function.ScalarFunction;
import io.millrace.runtime.function.SqlType;
import io.millrace.runtime.text.Texts;
import io.millrace.runtime.value.Nested;
import io.millrace.runtime.value.Order;
import io.millrace.runtime.value.Ticks;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Arrays. Positions count from 1, and in a search NULL equals NULL. */
public final class ArrayFunctions {
  private ArrayFunctions() {}

  @ScalarFunction(
      value = "element_at",
      doc =
          "`x[i]`: the element at a position from 1, or the value of a key; NULL if there is none.",
      neverFails = true)
  public static <T> @Nullable T elementAt(List<T> array, long position) {
    return position >= 1 && position <= array.size() ? array.get((int) position - 1) : null;
  }

  @ScalarFunction(
      value = {"cardinality", "array_length"},
      doc = "The number of elements or entries.",
      neverFails = true)
  public static <T> int cardinality(List<T> array) {
    return array.size();
  }

  @ScalarFunction(
      value = "array_length",
      doc =
          "The number of elements; with a dimension, NULL unless that is 1 and there are elements.",
      neverFails = true)
  public static <T> @Nullable Integer length(List<T> array, long dimension) {
    return dimension == 1 && !array.isEmpty() ? array.size() : null;
  }

  @ScalarFunction(
      value = {"array_cat", "||"},
      doc = "The elements of a and then of b; a NULL array has none.",
      neverFails = true)
  public static <T> @Nullable List<T> concat(@Nullable List<T> a, @Nullable List<T> b) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    List<T> both = new ArrayList<>(a);
    both.addAll(b);
    return carrier(both);
  }

  @ScalarFunction(
      value = {"array_append", "||"},
      doc = "The array with one more element at its end.",
      neverFails = true)
  public static <T> List<T> append(@Nullable List<T> array, @Nullable T element) {
    return requireNonNull(concat(array, carrier(Collections.singletonList(element))));
  }

  @ScalarFunction(
      value = {"array_prepend", "||"},
      doc = "The array with one more element at its start.",
      neverFails = true)
  public static <T> List<T> prepend(@Nullable T element, @Nullable List<T> array) {
    return requireNonNull(concat(carrier(Collections.singletonList(element)), array));
  }

  @ScalarFunction(
      value = "array_position",
      doc = "The position of the first equal element, or NULL.",
      neverFails = true)
  public static <T> @Nullable Integer position(List<T> array, @Nullable T element) {
    for (int i = 0; i < array.size(); i++) {
      if (Order.compare(array.get(i), element) == 0) {
        return i + 1;
      }
    }
    return null;
  }

  @ScalarFunction(
      value = "array_positions",
      doc = "The positions of all equal elements.",
      neverFails = true)
  public static <T> List<Integer> positions(List<T> array, @Nullable T element) {
    return IntStream.rangeClosed(1, array.size())
        .filter(i -> Order.compare(array.get(i - 1), element) == 0)
        .boxed()
        .toList();
  }

  @ScalarFunction(
      value = "array_contains",
      doc = "Whether the array has an equal element.",
      neverFails = true)
  public static <T> boolean contains(List<T> array, T element) {
    return position(array, element) != null;
  }

  @ScalarFunction(
      value = "arrays_overlap",
      doc = "Whether the arrays share an element that is not NULL.",
      neverFails = true)
  public static <T> boolean overlap(List<T> a, List<T> b) {
    Set<T> elements = new TreeSet<>(Order::compare);
    elements.addAll(a);
    return b.stream().anyMatch(element -> element != null && elements.contains(element));
  }

  @ScalarFunction(
      value = "array_remove",
      doc = "The array without its equal elements.",
      neverFails = true)
  public static <T> List<T> remove(List<T> array, @Nullable T element) {
    return array.stream().filter(e -> Order.compare(e, element) != 0).toList();
  }

  @ScalarFunction(
      value = "array_replace",
      doc = "The array with a replacement for each equal element.",
      neverFails = true)
  public static <T> List<T> replace(List<T> array, @Nullable T element, @Nullable T replacement) {
    return carrier(
        array.stream().map(e -> Order.compare(e, element) == 0 ? replacement : e).toList());
  }

  @ScalarFunction(
      value = "array_slice",
      doc = "The elements from one position to another, both included.",
      neverFails = true)
  public static <T> List<T> slice(List<T> array, long first, long last) {
    long start = Math.max(first, 1) - 1;
    long end = Math.min(last, array.size());
    return start < end ? carrier(array.subList((int) start, (int) end)) : List.of();
  }

  @ScalarFunction(
      value = "trim_array",
      doc = "The array without its last count elements; fails if it has fewer.")
  public static <T> List<T> trim(List<T> array, long count) {
    Failures.require(
        count >= 0 && count <= array.size(), "the count must be from 0 to the length of the array");
    return slice(array, 1, array.size() - count);
  }

  @ScalarFunction(
      value = "array_reverse",
      doc = "The elements from last to first.",
      neverFails = true)
  public static <T> List<T> reverse(List<T> array) {
    List<T> reversed = new ArrayList<>(array);
    Collections.reverse(reversed);
    return Collections.unmodifiableList(reversed);
  }

  @ScalarFunction(
      value = "array_sort",
      doc = "The elements in ascending order, NULLs last.",
      neverFails = true)
  public static <T> List<T> sort(List<T> array) {
    return array.stream().sorted(Order::compare).toList();
  }

  @ScalarFunction(
      value = "array_distinct",
      doc = "The first of each set of equal elements.",
      neverFails = true)
  public static <T> List<T> distinct(List<T> array) {
    Set<T> seen = new TreeSet<>(Order::compare);
    return array.stream().filter(seen::add).toList();
  }

  @ScalarFunction(
      value = "array_to_string",
      doc =
          "The elements as text, between separators; NULLs are left out unless a text is given for them.")
  public static <T> String join(
      List<T> array, String separator, @Nullable String forNull, Type type) {
    LimitedText text = new LimitedText();
    String before = "";
    for (T element : array) {
      if (element != null || forNull != null) {
        text.append(before)
            .append(element == null ? forNull : Texts.format(type.member(0), element));
        before = separator;
      }
    }
    return text.toString();
  }

  @ScalarFunction("array_to_string")
  public static <T> String join(List<T> array, String separator, Type type) {
    return join(array, separator, null, type);
  }

  @ScalarFunction(
      value = "string_to_array",
      doc =
          "The fields between separators, or for a NULL separator the characters; a field equal to forNull is NULL.",
      neverFails = true)
  public static List<String> split(
      String text, @Nullable String separator, @Nullable String forNull) {
    return replace(split(text, separator), forNull, null);
  }

  @ScalarFunction(value = "string_to_array", neverFails = true)
  public static List<String> split(String text, @Nullable String separator) {
    return separator == null || text.isEmpty()
        ? text.codePoints().mapToObj(Character::toString).toList()
        : Collections.unmodifiableList(SubstringFunctions.split(text, separator));
  }

  @ScalarFunction(
      value = {"generate_series", "sequence"},
      doc = "The array from start to stop, both included, by a step or by 1.")
  public static List<Long> series(long start, long stop, long step) {
    Failures.require(step != 0, "the step of a series cannot be zero");
    if (step > 0 ? stop < start : stop > start) {
      return List.of();
    }
    long steps =
        Long.divideUnsigned(step > 0 ? stop - start : start - stop, step > 0 ? step : -step);
    int count = Limits.checkElements(steps < 0 ? Long.MAX_VALUE : Ticks.plus(steps, 1));
    return LongStream.range(0, count).mapToObj(i -> start + i * step).toList();
  }

  @ScalarFunction({"generate_series", "sequence"})
  public static List<Long> series(long start, long stop) {
    return series(start, stop, 1);
  }

  @ScalarFunction({"generate_series", "sequence"})
  public static List<@SqlType("TIMESTAMP") Long> times(
      @SqlType("TIMESTAMP") long start,
      @SqlType("TIMESTAMP") long stop,
      @SqlType("INTERVAL") long step) {
    return series(start, stop, step);
  }

  @SuppressWarnings("unchecked") // Nested.list keeps the type of each element
  static <T> List<T> carrier(Collection<? extends @Nullable T> elements) {
    return (List<T>) Nested.list(new ArrayList<@Nullable Object>(elements));
  }
}
