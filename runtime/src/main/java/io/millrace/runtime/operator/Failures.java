package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reports each row on which an expression fails, once, when it enters. A row that enters and leaves
 * within an instant, as a pair of a join can, was never in the relation and is not reported.
 */
public final class Failures {
  /** What a failing row has to do with the input row in hand. */
  public enum Origin {
    /** It is that row, which cannot leave. */
    ARRIVAL,
    /** It holds that row, if one is in hand. */
    DERIVED,
    /** It was stored earlier. */
    STORED,
    /** It was stored by a reporting window, which may give it many times. */
    REPEATED
  }

  /**
   * One row that failed.
   *
   * @param input the input row behind it, if that is known
   */
  public record Failure(long time, String detail, @Nullable Place input) {}

  /** An input row, as a rejection names it. */
  public record Place(String source, long position, String raw) {}

  private record Key(String detail, int row) {}

  private record Fresh(Key key, Origin origin, int sign) {
    boolean isRepeated() {
      return origin == Origin.REPEATED;
    }
  }

  private final Consumer<Failure> reporter;
  private final List<Fresh> fresh = new ArrayList<>();
  private final Map<Key, ArrayDeque<Failure>> open = new LinkedHashMap<>();
  private long now;
  private boolean any;
  private @Nullable Runnable afterClose;

  public Failures(Consumer<Failure> reporter) {
    this.reporter = reporter;
  }

  void add(long time, String detail, Origin origin, int sign, int row) {
    now = time;
    any = true;
    if (origin != Origin.REPEATED || sign > 0) {
      fresh.add(new Fresh(new Key(detail, row), origin, sign));
    }
  }

  /** A place in the sequence of fresh failures. */
  int mark() {
    return fresh.size();
  }

  /**
   * Withdraws a repeated row's failures since the mark, if they are those that it had last time.
   * Takes and returns the hash of a row's last failures, which is 0 if it has had none.
   */
  int withdrawRepeats(int mark, int known) {
    List<Fresh> since = fresh.subList(mark, fresh.size());
    List<String> details =
        since.stream().filter(Fresh::isRepeated).map(one -> one.key().detail()).toList();
    int hash = details.hashCode() | 1;
    if (hash == known) {
      since.removeIf(Fresh::isRepeated);
    }
    return details.isEmpty() ? known : hash;
  }

  /** Whether {@link #blame} is to be called for the input row in hand. */
  public boolean hasFresh() {
    return any && !fresh.isEmpty();
  }

  /** Names the input row behind the failures since the last call. */
  public void blame(@Nullable Place input) {
    for (Fresh next : fresh) {
      boolean isStored = next.origin() == Origin.STORED || next.isRepeated();
      Failure failure = new Failure(now, next.key().detail(), isStored ? null : input);
      if (next.origin() == Origin.ARRIVAL) {
        reporter.accept(failure);
      } else if (next.sign() > 0) {
        enter(next.key(), failure);
      } else if (open.containsKey(next.key())) {
        open.get(next.key()).pollFirst();
      }
    }
    fresh.clear();
  }

  private void enter(Key key, Failure failure) {
    open.computeIfAbsent(key, _ -> new ArrayDeque<>(1)).add(failure);
  }

  void close() {
    if (any) {
      blame(null);
      open.values().forEach(failures -> failures.forEach(reporter));
      open.clear();
      any = false;
      if (afterClose != null) {
        afterClose.run();
        afterClose = null;
      }
    }
  }

  /** Whether some wait for their instant to close, since their rows may yet leave. */
  public boolean areOpen() {
    return !open.isEmpty();
  }

  /** Runs the work once, when those are reported or withdrawn. */
  public void afterClose(Runnable work) {
    afterClose = work;
  }

  void save(StateOutput out) throws IOException {
    List<Map.Entry<Key, Failure>> all = new ArrayList<>();
    open.forEach((key, failures) -> failures.forEach(failure -> all.add(Map.entry(key, failure))));
    out.writeEach(
        all.size(),
        i -> {
          Failure failure = all.get(i).getValue();
          out.writeInt(all.get(i).getKey().row());
          out.writeLong(failure.time());
          out.writeText(failure.detail());
          Place input = failure.input();
          out.writeBoolean(input != null);
          if (input != null) {
            out.writeText(input.source());
            out.writeLong(input.position());
            out.writeText(input.raw());
          }
        });
  }

  /** Returns whether any wait for the instant to close. */
  boolean restore(StateInput in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      int row = in.readInt();
      Failure failure =
          new Failure(
              in.readLong(),
              in.readText(),
              in.readBoolean() ? new Place(in.readText(), in.readLong(), in.readText()) : null);
      enter(new Key(failure.detail(), row), failure);
      any = true;
    }
    return any;
  }
}
