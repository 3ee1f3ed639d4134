package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.operator.Summary;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.Ticks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Queries that sum up the same rows in the same slices of time. A leader takes the rows, and each
 * follower copies a slice's totals as it ends: O(1) a row, and O(queries) a group and slice.
 *
 * <p>Each query still has all its own state, so it is saved, edited and stopped as any other. One
 * whose open slices differ, as a new one's do, takes the rows itself until they are level. A leader
 * comes after its followers, so that its slices are still open when they want them.
 */
final class Crowd {
  private static final class Member {
    final Port port;
    final Stage stage;
    final Summary summary;

    /** The rows that each step of its plan was spared, less the counts of its leader. */
    final long[] spared;

    @Nullable Member leader;

    /** It has had every slice that ends before this. */
    long reached = Ticks.DAWN;

    Member(Port port) {
      this.port = port;
      stage = requireNonNull(port.query.stage());
      summary = requireNonNull(stage.summary());
      spared = new long[port.query.definition.plan().steps().size()];
    }

    void deliver(long time, Rows rows, int slot) {
      if (port.takesRowsAhead()) {
        port.pushAhead(time, rows, slot);
      } else {
        port.push(time, 1, rows, slot);
      }
    }

    /** Takes its leader's slices that end up to this time. */
    void copy(long last) {
      Member from = leader;
      if (from != null) {
        port.query.guard(() -> summary.copySlices(from.summary, reached, last));
      }
    }

    void follow(@Nullable Member other) {
      addLeadersCounts(spared, 1);
      leader = other;
      addLeadersCounts(spared, -1);
    }

    /** Only for the steps that lead to the summary. */
    void addLeadersCounts(long[] counts, int sign) {
      if (leader != null) {
        long[] rows = new long[counts.length];
        leader.stage.readCounts(rows, new long[counts.length]);
        int place = port.query.definition.plan().stateful().get(0);
        for (int step = place + 1; step < counts.length; step++) {
          counts[step] += sign * rows[step];
        }
      }
    }

    boolean hasLostLeader() {
      return leader != null && !leader.port.query.isRunning();
    }
  }

  private final Map<Port, Member> byPort = new LinkedHashMap<>();

  /** As they were when last settled: a listener may add or remove a query at any time. */
  private List<Member> members = List.of();

  private Member[] takers = {};
  private boolean isSettled;
  private boolean isClosing;
  private long deadline = Ticks.DAWN;

  void add(Port port) {
    byPort.put(port, new Member(port));
    isSettled = false;
  }

  void remove(Port port) {
    byPort.remove(port);
    isSettled = false;
  }

  List<Port> ports() {
    return List.copyOf(byPort.keySet());
  }

  int size() {
    return byPort.size();
  }

  /** Takes a row in the way that its queries want: in order, or ahead of the watermark. */
  void push(long time, Rows rows, int slot) {
    settle();
    for (Member taker : takers) {
      taker.deliver(time, rows, slot);
      deadline = Math.min(deadline, taker.port.query.deadline());
    }
    if (!isSettled) {
      List<Member> withoutRow = members.stream().filter(Member::hasLostLeader).toList();
      settle();
      withoutRow.forEach(member -> member.deliver(time, rows, slot));
    }
  }

  void advance(long watermark) {
    settle();
    if (deadline >= watermark) {
      return;
    }
    isClosing = true;
    deadline = Ticks.NEVER;
    for (Member member : members) {
      member.copy(watermark - 1);
      member.reached = watermark;
      member.port.query.advance(member.port, watermark);
      deadline = Math.min(deadline, member.port.query.deadline());
    }
    isClosing = false;
    if (takers.length > 1) {
      gather();
    }
  }

  /** Has each query follow the last that it is level with. */
  private void gather() {
    disband();
    List<Member> leaders = new ArrayList<>();
    for (int i = members.size() - 1; i >= 0; i--) {
      Member member = members.get(i);
      leaders.stream()
          .filter(
              other -> other.port.query.isRunning() && member.summary.isLevelWith(other.summary))
          .findFirst()
          .ifPresentOrElse(member::follow, () -> leaders.add(member));
    }
    takers = leaders.toArray(Member[]::new);
  }

  private void settle() {
    if (!isSettled) {
      isSettled = true;
      disband();
      members = List.copyOf(byPort.values());
      takers = members.toArray(Member[]::new);
      deadline = Ticks.DAWN;
    }
  }

  /** Leaves each query with all its open slices, to take rows itself until the next deadline. */
  void disband() {
    if (takers.length < members.size()) {
      for (Member member : members) {
        member.copy(Ticks.NEVER);
        member.follow(null);
      }
      takers = members.toArray(Member[]::new);
    }
  }

  /** Gives a query all its open slices, unless it is a listener that asks. */
  void update(Port port) {
    Member member = byPort.get(port);
    if (member != null && !isClosing) {
      member.copy(Ticks.NEVER);
    }
  }

  /** Adds the rows that a query was spared to the counts of its plan's steps. */
  void addSpared(Port port, long[] counts) {
    Member member = byPort.get(port);
    if (member != null) {
      Arrays.setAll(counts, step -> counts[step] + member.spared[step]);
      member.addLeadersCounts(counts, 1);
    }
  }
}
