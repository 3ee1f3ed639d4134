package io.millrace.runtime.state;

import static io.millrace.runtime.state.Slots.NONE;

import io.millrace.runtime.row.Rows;
import java.util.function.IntBinaryOperator;

/**
 * For each owner, a sorted set of slots that knows how much weight lies before each: a treap, with
 * all operations O(log n) expected. A node has two weights, which are summed apart.
 */
public final class RankTree {
  /** One weight of each node, and its sums over subtrees. */
  public final class Weight {
    private final Longs own = nodes.longs();
    private final Longs sums = nodes.longs();

    public long get(int node) {
      return own.get(node);
    }

    public void add(int node, long more) {
      own.add(node, more);
      for (int above = node; above != NONE; above = parent.get(above)) {
        sums.add(above, more);
      }
    }

    /** The weight of all the owner's nodes. */
    public long total(int owner) {
      return sum(root(owner));
    }

    /** The weight of the nodes before this one. */
    public long before(int node) {
      long total = sum(left.get(node));
      for (int at = node; parent.get(at) != NONE; at = parent.get(at)) {
        if (right.get(parent.get(at)) == at) {
          total += sums.get(parent.get(at)) - sums.get(at);
        }
      }
      return total;
    }

    /** The last node with less than this weight before it. */
    public int lastBelow(int owner, long limit) {
      int found = NONE;
      long skipped = 0;
      for (int at = root(owner); at != NONE; ) {
        boolean isBelow = skipped + sum(left.get(at)) < limit;
        if (isBelow) {
          found = at;
          skipped += sum(left.get(at)) + own.get(at);
        }
        at = (isBelow ? right : left).get(at);
      }
      return found;
    }

    private long sum(int node) {
      return node == NONE ? 0 : sums.get(node);
    }

    private void recount(int node) {
      sums.set(node, own.get(node) + sum(left.get(node)) + sum(right.get(node)));
    }
  }

  public final Weight first;
  public final Weight second;

  private final Slots nodes;

  /** One more than the slot, so that a new owner has none. */
  private final Ints roots;

  private final Ints left;
  private final Ints right;
  private final Ints parent;
  private final Ints priority;
  private long insertions;

  public RankTree(Slots owners, Slots nodes) {
    this.nodes = nodes;
    roots = owners.ints();
    left = nodes.ints();
    right = nodes.ints();
    parent = nodes.ints();
    priority = nodes.ints();
    first = new Weight();
    second = new Weight();
  }

  public int root(int owner) {
    return roots.get(owner) - 1;
  }

  /** Returns the node that equals this one, or else adds this one, with no weight. */
  public int intern(int owner, int node, IntBinaryOperator comparator) {
    int above = NONE;
    Ints side = left;
    for (int at = root(owner); at != NONE; at = side.get(at)) {
      int order = comparator.applyAsInt(node, at);
      if (order == 0) {
        return at;
      }
      above = at;
      side = order < 0 ? left : right;
    }
    left.set(node, NONE);
    right.set(node, NONE);
    priority.set(node, Rows.hashWord(++insertions * 0x2545F4914F6CDD1DL));
    attach(owner, above, side, node);
    while (parent.get(node) != NONE && priority.get(node) > priority.get(parent.get(node))) {
      rotateUp(owner, node);
    }
    return node;
  }

  public void remove(int owner, int node) {
    first.add(node, -first.get(node));
    second.add(node, -second.get(node));
    while (left.get(node) != NONE || right.get(node) != NONE) {
      int low = left.get(node);
      int high = right.get(node);
      rotateUp(
          owner,
          high == NONE || (low != NONE && priority.get(low) > priority.get(high)) ? low : high);
    }
    attach(owner, parent.get(node), sideOf(node), NONE);
  }

  /** The first node that passes a test that all later ones pass too. */
  public int firstWhere(int owner, int argument, IntBinaryOperator isNotNegative) {
    int found = NONE;
    for (int at = root(owner); at != NONE; ) {
      boolean passes = isNotNegative.applyAsInt(at, argument) >= 0;
      found = passes ? at : found;
      at = (passes ? left : right).get(at);
    }
    return found;
  }

  public int firstNode(int owner) {
    return furthest(root(owner), left);
  }

  public int lastNode(int owner) {
    return furthest(root(owner), right);
  }

  public int next(int node) {
    return neighbour(node, right, left);
  }

  public int previous(int node) {
    return neighbour(node, left, right);
  }

  private int neighbour(int node, Ints toward, Ints away) {
    if (toward.get(node) != NONE) {
      return furthest(toward.get(node), away);
    }
    int at = node;
    while (parent.get(at) != NONE && toward.get(parent.get(at)) == at) {
      at = parent.get(at);
    }
    return parent.get(at);
  }

  private static int furthest(int from, Ints side) {
    int at = from;
    while (at != NONE && side.get(at) != NONE) {
      at = side.get(at);
    }
    return at;
  }

  private Ints sideOf(int node) {
    return parent.get(node) != NONE && right.get(parent.get(node)) == node ? right : left;
  }

  private void attach(int owner, int above, Ints side, int node) {
    if (above == NONE) {
      roots.set(owner, node + 1);
    } else {
      side.set(above, node);
    }
    if (node != NONE) {
      parent.set(node, above);
    }
  }

  private void rotateUp(int owner, int node) {
    int above = parent.get(node);
    Ints side = sideOf(node);
    Ints inner = side == left ? right : left;
    attach(owner, parent.get(above), sideOf(above), node);
    attach(owner, above, side, inner.get(node));
    attach(owner, node, inner, above);
    first.recount(above);
    first.recount(node);
    second.recount(above);
    second.recount(node);
  }
}
