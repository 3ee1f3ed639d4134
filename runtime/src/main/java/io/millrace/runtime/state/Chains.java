package io.millrace.runtime.state;

import static io.millrace.runtime.state.Slots.NONE;

/** A doubly linked list of members for each owner. A member is in one list at most. All O(1). */
public final class Chains {
  private final Ints first;
  private final Ints last;
  private final Ints size;
  private final Ints next;
  private final Ints previous;

  public Chains(Slots owners, Slots members) {
    first = owners.ints();
    last = owners.ints();
    size = owners.ints();
    next = members.ints();
    previous = members.ints();
  }

  public void addLast(int owner, int member) {
    next.set(member, NONE);
    if (size.add(owner, 1) == 1) {
      previous.set(member, NONE);
      first.set(owner, member);
    } else {
      previous.set(member, last.get(owner));
      next.set(last.get(owner), member);
    }
    last.set(owner, member);
  }

  public void remove(int owner, int member) {
    int before = previous.get(member);
    int after = next.get(member);
    if (before == NONE) {
      first.set(owner, after);
    } else {
      next.set(before, after);
    }
    if (after == NONE) {
      last.set(owner, before);
    } else {
      previous.set(after, before);
    }
    size.add(owner, -1);
  }

  public int removeFirst(int owner) {
    int member = first.get(owner);
    remove(owner, member);
    return member;
  }

  /** The owner's oldest member, or {@link Slots#NONE}. */
  public int first(int owner) {
    return size.get(owner) == 0 ? NONE : first.get(owner);
  }

  /** The member after this one, or {@link Slots#NONE}. */
  public int next(int member) {
    return next.get(member);
  }

  public int size(int owner) {
    return size.get(owner);
  }
}
