package io.millrace.runtime.function.aggregate;

import io.millrace.api.Persistent;
import io.millrace.runtime.function.Sized;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A sorted multiset of longs that finds a key by its rank: a treap in one array, with a node for
 * each distinct key. Changes and look-ups take O(log n) and allocate only to resize.
 */
class KeyMultiset implements Persistent, Sized {
  // A node is the index of its first word. The node at 0 stands for no node, and its total is 0.
  private static final int KEY = 0;
  private static final int COUNT = 1;
  private static final int TOTAL = 2;
  private static final int CHILDREN = 3;
  private static final int WORDS = 4;

  private static final int LEFT = 0;
  private static final int RIGHT = 1;
  private static final int SMALL = 16 * WORDS;

  /** Random, so that no input can unbalance the tree. Its shape never shows in a result. */
  private static final long SEED = ThreadLocalRandom.current().nextLong();

  private long[] nodes = new long[2 * WORDS];
  private int root;
  private int end = WORDS;
  private int distinct;

  /** The first unused node below {@link #end}; each has the next as its key. */
  private int free;

  /** Adds copies of a key, or for a negative weight takes back copies that are there. */
  final void change(long key, long weight) {
    if (free == 0 && end == nodes.length) {
      nodes = Arrays.copyOf(nodes, 2 * end);
    }
    root = change(root, key, weight);
    if (weight < 0 && nodes.length > SMALL && distinct * WORDS < nodes.length / 8) {
      long[] old = nodes;
      nodes = new long[old.length / 2];
      end = WORDS;
      free = 0;
      root = copy(old, root);
    }
  }

  final void addAll(KeyMultiset other) {
    addAll(other.nodes, other.root);
  }

  private void addAll(long[] other, int node) {
    if (node != 0) {
      change(other[node + KEY], other[node + COUNT]);
      addAll(other, child(other, node, LEFT));
      addAll(other, child(other, node, RIGHT));
    }
  }

  final long size() {
    return nodes[root + TOTAL];
  }

  final int distinct() {
    return distinct;
  }

  /** The key that has so many before it, which must be fewer than {@link #size}. */
  final long select(long rank) {
    int node = root;
    long rest = rank;
    while (node != 0) {
      int left = child(nodes, node, LEFT);
      if (rest < nodes[left + TOTAL]) {
        node = left;
      } else {
        rest -= nodes[left + TOTAL] + nodes[node + COUNT];
        if (rest < 0) {
          return nodes[node + KEY];
        }
        node = child(nodes, node, RIGHT);
      }
    }
    throw new IndexOutOfBoundsException(rank);
  }

  /** Returns the new root of the subtree. */
  private int change(int node, long key, long weight) {
    if (node == 0) {
      return allocate(key, weight);
    }
    nodes[node + TOTAL] += weight;
    if (key == nodes[node + KEY]) {
      nodes[node + COUNT] += weight;
      return nodes[node + COUNT] == 0 ? release(node) : node;
    }
    int side = key < nodes[node + KEY] ? LEFT : RIGHT;
    int child = change(child(nodes, node, side), key, weight);
    if (weight > 0 && nodes[child + KEY] == key && outranks(child, node)) {
      link(node, side, child(nodes, child, 1 - side));
      return link(child, 1 - side, node);
    }
    setChild(node, side, child);
    return node;
  }

  private int allocate(long key, long count) {
    int node = free == 0 ? end : free;
    if (free == 0) {
      end += WORDS;
    } else {
      free = (int) nodes[node + KEY];
    }
    distinct++;
    nodes[node + KEY] = key;
    nodes[node + COUNT] = count;
    nodes[node + TOTAL] = count;
    nodes[node + CHILDREN] = 0;
    return node;
  }

  private int release(int node) {
    distinct--;
    nodes[node + KEY] = free;
    free = node;
    return join(child(nodes, node, LEFT), child(nodes, node, RIGHT));
  }

  private int join(int left, int right) {
    if (left == 0 || right == 0) {
      return left + right;
    }
    return outranks(left, right)
        ? link(left, RIGHT, join(child(nodes, left, RIGHT), right))
        : link(right, LEFT, join(left, child(nodes, right, LEFT)));
  }

  private int copy(long[] old, int from) {
    if (from == 0) {
      return 0;
    }
    int node = end;
    end += WORDS;
    System.arraycopy(old, from, nodes, node, WORDS);
    setChild(node, LEFT, copy(old, child(old, from, LEFT)));
    setChild(node, RIGHT, copy(old, child(old, from, RIGHT)));
    return node;
  }

  /** Sets a child of a node, works out the node's total again, and returns the node. */
  private int link(int node, int side, int child) {
    setChild(node, side, child);
    int sibling = child(nodes, node, 1 - side);
    nodes[node + TOTAL] = nodes[node + COUNT] + nodes[child + TOTAL] + nodes[sibling + TOTAL];
    return node;
  }

  private static int child(long[] nodes, int node, int side) {
    return (int) (nodes[node + CHILDREN] >>> (side * Integer.SIZE));
  }

  private void setChild(int node, int side, int child) {
    nodes[node + CHILDREN] ^= (long) (child(nodes, node, side) ^ child) << (side * Integer.SIZE);
  }

  private boolean outranks(int node, int other) {
    return priority(nodes[node + KEY]) > priority(nodes[other + KEY]);
  }

  private static long priority(long key) {
    long mixed = (key ^ SEED) * 0x9e3779b97f4a7c15L;
    mixed = (mixed ^ (mixed >>> 32)) * 0x9e3779b97f4a7c15L;
    return (mixed ^ (mixed >>> 32)) * 0x9e3779b97f4a7c15L;
  }

  @Override
  public long estimatedBytes() {
    return 48 + (long) Long.BYTES * nodes.length;
  }

  @Override
  public void save(DataOutput out) throws IOException {
    out.writeInt(distinct);
    save(out, root);
  }

  private void save(DataOutput out, int node) throws IOException {
    if (node != 0) {
      save(out, child(nodes, node, LEFT));
      out.writeLong(nodes[node + KEY]);
      out.writeLong(nodes[node + COUNT]);
      save(out, child(nodes, node, RIGHT));
    }
  }

  @Override
  public void restore(DataInput in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      change(in.readLong(), in.readLong());
    }
  }
}
