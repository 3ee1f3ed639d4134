package io.millrace.runtime.text;

/** A movable view of a part of a buffer, so that a value is read without being made a String. */
@SuppressWarnings("ReferenceEquality")
public final class Span implements CharSequence {
  private char[] chars = {};
  private int start;
  private int length;

  public void moveTo(char[] buffer, int from, int to) {
    if (chars != buffer) { // storing a reference costs a write barrier
      chars = buffer;
    }
    start = from;
    length = to - from;
  }

  @Override
  public int length() {
    return length;
  }

  @Override
  public char charAt(int index) {
    return chars[start + index];
  }

  @Override
  public CharSequence subSequence(int from, int to) {
    return toString().substring(from, to);
  }

  @Override
  public String toString() {
    return new String(chars, start, length);
  }
}
