package io.millrace.connector.file;

import static io.millrace.runtime.text.Printable.quote;
import static java.util.Objects.requireNonNull;

import io.millrace.runtime.value.ValueException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The paths of a stream's columns, merged so that one pass over a JSON record finds them all. */
final class PathTree {
  /** Bounds the memory of a file whose keys never repeat. */
  private static final int MAX_SPELLINGS = 1000;

  /** What a key in the data leads to. A key spelled as it was declared outranks any other. */
  private record Match(@Nullable PathTree tree, boolean isExact) {}

  private static final Match NONE = new Match(null, false);

  private final Map<Object, PathTree> children = new HashMap<>();
  private final Map<String, Match> spellings = new LinkedHashMap<>();
  private int[] columns = {};
  private long lastRecord = -1;
  private boolean wasExact;

  void add(List<Object> steps, int column) {
    PathTree tree = this;
    for (Object step : steps) {
      tree = tree.children.computeIfAbsent(step, _ -> new PathTree());
    }
    tree.columns = IntStream.concat(IntStream.of(tree.columns), IntStream.of(column)).toArray();
  }

  /** The columns that take the value here. */
  int[] columns() {
    return columns;
  }

  boolean isLeaf() {
    return children.isEmpty();
  }

  boolean takesArrays() {
    return children.keySet().stream().allMatch(Integer.class::isInstance);
  }

  @Nullable PathTree element(int position) {
    return children.get(position);
  }

  /** Where a key of this record leads, or null if its value is not wanted. */
  @Nullable PathTree member(String key, long record, Cells cells) {
    Match match = spellings.get(key);
    if (match == null) {
      match = match(key);
      if (spellings.size() < MAX_SPELLINGS) {
        spellings.put(key, match);
      }
    }
    PathTree tree = match.tree;
    if (tree == null) {
      return null;
    }
    if (tree.lastRecord == record) {
      if (tree.wasExact == match.isExact) {
        throw new ValueException("the field " + quote(key) + " comes twice");
      } else if (tree.wasExact) {
        return null;
      }
      tree.forget(cells);
    }
    tree.wasExact = match.isExact;
    return tree;
  }

  void visit(long record) {
    lastRecord = record;
  }

  private Match match(String key) {
    if (children.containsKey(key)) {
      return new Match(children.get(key), true);
    }
    String loose = FieldPath.loose(key);
    List<PathTree> alike = new ArrayList<>();
    children.forEach((step, tree) -> {
      if (step instanceof String name && FieldPath.loose(name).equals(loose)) {
        alike.add(tree);
      }
    });
    return alike.size() == 1 ? new Match(alike.get(0), false) : NONE;
  }

  private void forget(Cells cells) {
    lastRecord = Math.min(lastRecord, 0);
    for (int column : columns) {
      cells.set(column, null, false);
    }
    children.values().forEach(child -> child.forget(cells));
  }

  /** The keys seen where a path leaves the data, or null if some record had the whole path. */
  @Nullable Set<String> keysWhereLost(List<Object> steps) {
    PathTree tree = this;
    for (Object step : steps) {
      PathTree child = requireNonNull(tree.children.get(step));
      if (child.lastRecord < 0) {
        return tree.spellings.keySet();
      }
      tree = child;
    }
    return null;
  }
}
