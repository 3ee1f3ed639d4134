package io.millrace.flink.shuffle;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Comparator;
import java.util.PriorityQueue;

/**
 * Holds one shard's rows until every sender has passed them, and merges them by time, then by
 * order, then by arrival. Each batch is a sorted run of its own, so it does not matter who sent it,
 * nor how many senders there were at the time. A row costs O(log runs), and O(1) while its run
 * stays first.
 */
public final class Inbox {
  private static final class Run implements Comparable<Run> {
    final Batch batch;
    final long arrival;
    int next;

    Run(Batch batch, long arrival, int next) {
      this.batch = batch;
      this.arrival = arrival;
      this.next = next;
    }

    boolean reaches(long limit) {
      return next < batch.size && batch.times[next] <= limit;
    }

    @Override
    public int compareTo(Run other) {
      int order = batch.compare(next, other.batch, other.next);
      return order != 0 ? order : Long.compare(arrival, other.arrival);
    }
  }

  private final PriorityQueue<Run> runs = new PriorityQueue<>();
  private long arrivals;

  /** Takes a batch that is sorted, and not empty. */
  public void add(Batch batch) {
    runs.add(new Run(batch, arrivals++, 0));
  }

  /** Gives out the rows up to and including that time. */
  public void release(long limit, RowTarget target) {
    while (!runs.isEmpty() && runs.peek().reaches(limit)) {
      Run run = runs.remove();
      Run rival = runs.peek();
      do {
        run.batch.give(run.next++, target);
      } while (run.reaches(limit) && (rival == null || run.compareTo(rival) < 0));
      if (run.next < run.batch.size) {
        runs.add(run);
      }
    }
  }

  public void save(BatchCodec codec, DataOutput out) throws IOException {
    out.writeInt(runs.size());
    for (Run run : runs.stream().sorted(Comparator.comparingLong(each -> each.arrival)).toList()) {
      codec.write(run.batch, out);
      out.writeInt(run.next);
    }
  }

  public void restore(BatchCodec codec, DataInput in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      runs.add(new Run(codec.read(in), arrivals++, in.readInt()));
    }
  }
}
