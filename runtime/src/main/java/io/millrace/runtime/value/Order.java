package io.millrace.runtime.value;

import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How SQL orders and equates values. NaN equals NaN and is above every number; -0 equals 0. */
public final class Order {
  private Order() {}

  public static boolean equal(double left, double right) {
    return left == right || (Double.isNaN(left) && Double.isNaN(right));
  }

  public static boolean less(double left, double right) {
    return left < right || (Double.isNaN(right) && !Double.isNaN(left));
  }

  /** Bits that are the same for equal values. */
  public static long canonicalBits(double value) {
    return Double.doubleToLongBits(value + 0.0);
  }

  /** A long that sorts as the double does. */
  public static long key(double value) {
    return flipNegative(canonicalBits(value));
  }

  /** Has no branch, which a run of new extremes would keep mispredicting. */
  public static long least(long left, long right) {
    long difference = left - right;
    long isLess = (difference ^ ((left ^ right) & (difference ^ left))) >> 63;
    return right + (difference & isLess);
  }

  public static double fromKey(long key) {
    return Double.longBitsToDouble(flipNegative(key));
  }

  private static long flipNegative(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }

  /** Compares two boxed carriers of one type. NULL is above every value. */
  @SuppressWarnings("unchecked") // the other carriers are comparable with their own kind
  public static int compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left == null, right == null);
    } else if (left instanceof String text) {
      return compareText(text, (String) right);
    } else if (left instanceof Double || left instanceof Float) {
      return Long.compare(key(((Number) left).doubleValue()), key(((Number) right).doubleValue()));
    } else if (left instanceof Collection<?> elements) {
      return compareInTurn(elements.iterator(), ((Collection<?>) right).iterator());
    } else if (left instanceof Map<?, ?> map) {
      int byKeys = compare(map.keySet(), ((Map<?, ?>) right).keySet());
      return byKeys != 0 ? byKeys : compare(map.values(), ((Map<?, ?>) right).values());
    }
    return ((Comparable<Object>) left).compareTo(right);
  }

  private static int compareInTurn(Iterator<?> left, Iterator<?> right) {
    while (left.hasNext() && right.hasNext()) {
      int order = compare(left.next(), right.next());
      if (order != 0) {
        return order;
      }
    }
    return Boolean.compare(left.hasNext(), right.hasNext());
  }

  /** By code point, as UTF-8 sorts; String.compareTo puts surrogate pairs below U+E000. */
  private static int compareText(String left, String right) {
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }
}
