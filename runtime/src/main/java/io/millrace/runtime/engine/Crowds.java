package io.millrace.runtime.engine;

import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.Guard;
import io.millrace.runtime.program.StatePlan;
import io.millrace.runtime.row.Rows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts a stream's queries into {@link Crowd}s, and feeds those that are large enough to pay. */
final class Crowds {
  private static final int LEAST_SIZE = 4;

  /** The class fixes how totals are laid out; the rest says what they are totals of. */
  private record Key(Class<?> stage, long fingerprint, List<?> rows) {}

  private final Map<Key, Crowd> byKey = new HashMap<>();
  private final Map<Port, Key> keys = new HashMap<>();
  private Crowd[] ordered = {};
  private Crowd[] ahead = {};

  /** Returns the queries that are fed from here from now on. */
  List<Port> add(Port port) {
    Key key = keyOf(port);
    if (key == null) {
      return List.of();
    }
    keys.put(port, key);
    Crowd crowd = byKey.computeIfAbsent(key, _ -> new Crowd());
    crowd.add(port);
    if (List.of(port.takesRowsAhead() ? ahead : ordered).contains(crowd)) {
      port.crowd = crowd;
      return List.of(port);
    } else if (crowd.size() < LEAST_SIZE) {
      return List.of();
    } else if (port.takesRowsAhead()) {
      ahead = with(ahead, crowd);
    } else {
      ordered = with(ordered, crowd);
    }
    crowd.ports().forEach(member -> member.crowd = crowd);
    return crowd.ports();
  }

  /** An index does better for a query that wants the rows of one key. */
  private static @Nullable Key keyOf(Port port) {
    RunningQuery query = port.query;
    Stage stage = query.stage();
    if (stage == null
        || stage.summary() == null
        || port.query.isSharded()
        || query.feeder() != null
        || query.definition.guards().stream().anyMatch(guard -> guard.test() == Guard.Test.EQUAL)) {
      return null;
    }
    StatePlan.Part state = query.definition.state().operators().get(0);
    return new Key(
        stage.getClass(), state.fingerprint().with(query.values), state.rows(query.values));
  }

  /** Does nothing if the query is not here. */
  void remove(Port port) {
    Key key = keys.remove(port);
    Crowd crowd = key == null ? null : byKey.get(key);
    if (crowd != null) {
      crowd.remove(port);
      if (crowd.size() == 0) {
        byKey.remove(key);
        ordered = without(ordered, crowd);
        ahead = without(ahead, crowd);
      }
    }
  }

  private static Crowd[] with(Crowd[] crowds, Crowd crowd) {
    return Stream.concat(Stream.of(crowds), Stream.of(crowd)).toArray(Crowd[]::new);
  }

  private static Crowd[] without(Crowd[] crowds, Crowd crowd) {
    return Stream.of(crowds).filter(other -> other != crowd).toArray(Crowd[]::new);
  }

  boolean takeRowsInOrder() {
    return ordered.length > 0;
  }

  boolean takeRowsAhead() {
    return ahead.length > 0;
  }

  void pushOrdered(long time, Rows rows, int slot) {
    for (Crowd crowd : ordered) {
      crowd.advance(time);
      crowd.push(time, rows, slot);
    }
  }

  void pushAhead(long time, Rows rows, int slot) {
    for (Crowd crowd : ahead) {
      crowd.push(time, rows, slot);
    }
  }

  void advance(long watermark) {
    for (Crowd crowd : ordered) {
      crowd.advance(watermark);
    }
    for (Crowd crowd : ahead) {
      crowd.advance(watermark);
    }
  }
}
