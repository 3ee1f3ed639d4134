package io.millrace.runtime.operator;

import io.millrace.runtime.value.Ticks;

/**
 * When a row is in {@code [RANGE range SLIDE slide]}: from {@link #enter} up to {@link #leave}. A
 * window with no slide has one of a tick.
 *
 * <p>With a range of 7 and a slide of 3, a row at 2 is in at the boundaries 3 and 6, and leaves at
 * 9, which is when its age reaches 7. With a range of 2 and a slide of 5, it is never in.
 *
 * @param range {@link Ticks#NEVER} if rows never leave
 * @param stops whether its clock stops at the end of input
 */
public record Lifetime(long range, long slide, boolean stops) implements Schedule {
  @Override
  public long enter(long time) {
    return Ticks.roundUp(time, slide);
  }

  @Override
  public long leave(long time) {
    return isBounded() ? Ticks.roundUp(Ticks.plus(time, range), slide) : Ticks.NEVER;
  }

  @Override
  public boolean admits(long time) {
    return range >= slide || enter(time) < leave(time);
  }

  /** Whether the row has left by a boundary. */
  public boolean hasLeft(long time, long boundary) {
    return isBounded() && Ticks.plus(time, range) <= boundary;
  }

  @Override
  public long sliceEnd(long time) {
    long leave = leave(time);
    return leave == Ticks.NEVER ? enter(time) : Math.min(enter(time), leave - range);
  }

  public boolean slides() {
    return slide > 1;
  }

  public boolean isBounded() {
    return range != Ticks.NEVER;
  }
}
