package io.millrace.runtime.engine;

import io.millrace.api.Row;
import io.millrace.spi.Sink;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** A sink and the queries that write to it. When it fails they stop, so it skips no row. */
final class Output implements Closeable {
  private final Sink sink;
  private final List<RunningQuery> queries;
  private final Gate gate;
  private final Runnable flush = this::flush;
  private boolean flushesEachCall = true;
  private boolean dirty;
  private boolean done;

  private interface Step {
    void run() throws IOException;
  }

  Output(Sink sink, List<RunningQuery> queries, Gate gate) {
    this.sink = sink;
    this.queries = queries;
    this.gate = gate;
    for (int i = 0; i < queries.size(); i++) {
      int index = i;
      queries.get(i).results.keepNoRows();
      queries.get(i).results.add(row -> write(index, row));
    }
  }

  /** While files are read, rows are flushed only when an input waits. */
  void flushEachCall(boolean each) {
    flushesEachCall = each;
  }

  private void write(int query, Row row) {
    if (done) {
      return;
    }
    try {
      sink.write(query, row);
    } catch (IOException e) {
      fail(e);
    }
    if (!dirty && flushesEachCall) {
      gate.defer(flush);
    }
    dirty = true;
  }

  void flush() {
    if (dirty) {
      dirty = false;
      attempt(sink::flush);
    }
  }

  /** Does nothing until all its queries have run to their end. */
  void commitIfComplete() {
    if (queries.stream().allMatch(RunningQuery::hasFinished)) {
      attempt(sink::commit);
      done = true;
    } else {
      flush();
    }
  }

  private void attempt(Step step) {
    try {
      if (!done) {
        step.run();
      }
    } catch (IOException e) {
      fail(e);
    }
  }

  private void fail(IOException cause) {
    done = true;
    gate.raise(new UncheckedIOException(cause.getMessage(), cause));
    gate.defer(() -> queries.forEach(query -> query.fail(cause)));
  }

  /** Undeploying a program that Java feeds is no failure, so what it wrote is kept. */
  void keep() {
    if (queries.stream().allMatch(query -> query.fault() == null)) {
      attempt(sink::commit);
    }
  }

  @Override
  public void close() throws IOException {
    done = true;
    sink.close();
  }
}
