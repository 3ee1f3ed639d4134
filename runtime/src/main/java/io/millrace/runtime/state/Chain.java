package io.millrace.runtime.state;

/** One doubly linked list of slots. All O(1). */
public final class Chain {
  private static final int OWNER = 0;
  private final Chains chains;

  public Chain(Slots members) {
    chains = new Chains(new Slots(new Memory(0)), members);
  }

  public void addLast(int member) {
    chains.addLast(OWNER, member);
  }

  public void remove(int member) {
    chains.remove(OWNER, member);
  }

  /** The oldest member, or {@link Slots#NONE}. */
  public int first() {
    return chains.first(OWNER);
  }

  /** The member after this one, or {@link Slots#NONE}. */
  public int next(int member) {
    return chains.next(member);
  }

  public int size() {
    return chains.size(OWNER);
  }
}
