package io.millrace.runtime.state;

import java.util.Arrays;
import java.util.function.IntBinaryOperator;

/** A growing list of ints. */
public final class IntList {
  private int[] values = new int[4];
  private int size;

  public void add(int value) {
    if (size == values.length) {
      values = Arrays.copyOf(values, size * 2);
    }
    values[size++] = value;
  }

  public int get(int index) {
    return values[index];
  }

  public int removeLast() {
    return values[--size];
  }

  public int size() {
    return size;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  public void clear() {
    size = 0;
  }

  /**
   * A stable merge sort, linear on a list that is in order. The JDK sorts no ints by comparator.
   */
  public void sort(IntBinaryOperator comparator) {
    if (values.length < size + size / 2) {
      values = Arrays.copyOf(values, size + size / 2);
    }
    sort(0, size, comparator);
  }

  /** Each merge moves its left half to the spare room behind the list. */
  private void sort(int from, int to, IntBinaryOperator comparator) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    sort(from, middle, comparator);
    sort(middle, to, comparator);
    if (comparator.applyAsInt(values[middle - 1], values[middle]) <= 0) {
      return;
    }
    System.arraycopy(values, from, values, size, middle - from);
    int leftEnd = size + middle - from;
    for (int left = size, right = middle, next = from; left < leftEnd; next++) {
      boolean takeRight = right < to && comparator.applyAsInt(values[right], values[left]) < 0;
      values[next] = values[takeRight ? right++ : left++];
    }
  }
}
