package io.millrace.runtime.state;

import static io.millrace.runtime.state.Slots.NONE;

/** A doubly linked list of members for each owner. A member is in one list at most. All O(1). */
public final class Chains {
  private static final int SIZE = 0;
  private static final int FIRST = 1;
  private static final int LAST = 2;
  private static final int NEXT = 0;
  private static final int PREVIOUS = 1;

  private final IntRecords lists;
  private final IntRecords links;

  public Chains(Slots owners, Slots members) {
    lists = owners.intRecords(3);
    links = members.intRecords(2);
  }

  public void addLast(int owner, int member) {
    int size = size(owner);
    int before = size == 0 ? NONE : lists.get(owner, LAST);
    links.set(member, NEXT, NONE);
    links.set(member, PREVIOUS, before);
    follow(owner, before, member);
    lists.set(owner, LAST, member);
    lists.set(owner, SIZE, size + 1);
  }

  public void remove(int owner, int member) {
    int before = links.get(member, PREVIOUS);
    int after = next(member);
    follow(owner, before, after);
    if (after == NONE) {
      lists.set(owner, LAST, before);
    } else {
      links.set(after, PREVIOUS, before);
    }
    lists.set(owner, SIZE, size(owner) - 1);
  }

  private void follow(int owner, int before, int member) {
    if (before == NONE) {
      lists.set(owner, FIRST, member);
    } else {
      links.set(before, NEXT, member);
    }
  }

  public int removeFirst(int owner) {
    int member = lists.get(owner, FIRST);
    remove(owner, member);
    return member;
  }

  /** The owner's oldest member, or {@link Slots#NONE}. */
  public int first(int owner) {
    return size(owner) == 0 ? NONE : lists.get(owner, FIRST);
  }

  /** The member after this one, or {@link Slots#NONE}. */
  public int next(int member) {
    return links.get(member, NEXT);
  }

  public int size(int owner) {
    return lists.get(owner, SIZE);
  }
}
