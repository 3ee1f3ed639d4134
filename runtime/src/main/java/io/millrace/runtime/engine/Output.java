package io.millrace.runtime.engine;

import io.millrace.api.Row;
import io.millrace.runtime.checkpoint.Address;
import io.millrace.runtime.checkpoint.Frame;
import io.millrace.runtime.checkpoint.Label;
import io.millrace.runtime.checkpoint.Section;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.spi.Connector;
import io.millrace.spi.Recovery;
import io.millrace.spi.Sink;
import io.millrace.spi.SinkRequest;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A sink and the queries that write to it. When it fails they stop, so it skips no row. */
final class Output implements Closeable {
  static final String KIND = "output";

  static final String WRITER = "writer";

  /** Names it in checkpoints. */
  final String identity;

  final Address address;
  final SinkRequest request;

  private final Gate gate;
  private final Runnable flush = this::flush;

  /** Null if it was complete when it was restored. */
  private @Nullable Sink sink;

  /**
   * The fingerprints of the columns of the queries whose rows it has had so far, by their names.
   */
  private final Map<String, Long> writers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final Map<RunningQuery, Results.Listener> listeners = new LinkedHashMap<>();
  private List<RunningQuery> queries = List.of();
  private byte @Nullable [] prepared;
  private boolean isCommitted;
  private boolean flushesEachCall = true;
  private boolean dirty;
  private boolean done;

  private interface Step {
    void run(Sink sink) throws IOException;
  }

  /** Takes a request without a recovery. */
  Output(String identity, Address address, SinkRequest request, @Nullable Section saved, Gate gate)
      throws IOException {
    this.address = address;
    this.identity = identity;
    this.request = request;
    this.gate = gate;
    if (saved != null) {
      StateInput in = saved.head().open();
      isCommitted = in.readBoolean();
      prepared = in.readByteArray();
      saved.parts().stream()
          .map(Frame::label)
          .filter(part -> part.kind().equals(WRITER))
          .forEach(writer -> writers.put(writer.name(), writer.fingerprint()));
    }
  }

  /** What a saved output would be opened with; null if it is complete, or has had nothing. */
  static @Nullable Recovery unfinished(Section saved, String state) throws IOException {
    StateInput in = saved.head().open();
    byte[] prepared = in.readBoolean() ? null : in.readByteArray();
    return prepared == null ? null : recovery(state, saved.label().name(), prepared);
  }

  private static Recovery recovery(String state, String identity, byte @Nullable [] prepared) {
    return new Recovery(state + "-" + identity, prepared);
  }

  /**
   * Opens the sink, unless it has nothing more to take.
   *
   * @param state that of the engine's checkpoints; null if it takes none
   * @param isOver whether its queries' inputs have ended
   */
  void open(@Nullable String state, boolean isOver) throws IOException {
    isCommitted = isOver && (isCommitted || prepared == null);
    if (!isCommitted) {
      Recovery recovery = state == null ? null : recovery(state, identity, prepared);
      sink =
          Connector.of(request.endpoint())
              .openSink(
                  new SinkRequest(
                      request.queries(),
                      request.endpoint(),
                      request.directory(),
                      request.inputs(),
                      request.isLive(),
                      recovery,
                      request.warnings()));
    }
    done = isCommitted;
  }

  /** Whether an edited program that asks for the same can take it over as it is. */
  boolean serves(SinkRequest wanted) {
    return !done
        && request.endpoint().equals(wanted.endpoint())
        && request.isLive() == wanted.isLive()
        && shapes(request).equals(shapes(wanted));
  }

  private static List<?> shapes(SinkRequest request) {
    return request.queries().stream()
        .map(query -> List.of(query.name(), query.columns(), query.isChangelog()))
        .toList();
  }

  /** Takes the queries of its request, and listens to those whose earlier rows it has had. */
  void follow(List<RunningQuery> all, Inheritance inheritance) {
    queries = all;
    for (int i = 0; i < all.size(); i++) {
      RunningQuery query = all.get(i);
      Long columns = writers.get(inheritance.formerName(query));
      if (inheritance.keepsReaders(query)
          && Long.valueOf(QueryState.columns(query.definition)).equals(columns)) {
        query.results.addFromNow(listenerOf(i));
      }
    }
  }

  /** Listens to the other queries, from their present rows on. */
  void followTheRest(boolean keepsRows) {
    for (int i = 0; i < queries.size(); i++) {
      RunningQuery query = queries.get(i);
      if (!listeners.containsKey(query)) {
        query.results.add(listenerOf(i));
      }
      if (!keepsRows) {
        query.results.keepNoRows();
      }
    }
  }

  private Results.Listener listenerOf(int index) {
    Results.Listener listener = row -> write(index, row);
    listeners.put(queries.get(index), listener);
    return listener;
  }

  /** Stops listening, for queries that are being replaced. */
  void leave() {
    writers.clear();
    listeners.forEach((query, listener) -> {
      query.results.remove(listener);
      writers.put(query.definition.name(), QueryState.columns(query.definition));
    });
    listeners.clear();
  }

  /** While files are read, rows are flushed only when an input waits. */
  void flushEachCall(boolean each) {
    flushesEachCall = each;
  }

  private void write(int query, Row row) {
    if (done || sink == null) {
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
      attempt(Sink::flush);
    }
  }

  boolean wantsCheckpoint() {
    return !done && sink != null && sink.wantsCheckpoint();
  }

  /** The first phase of a checkpoint. */
  void prepare() {
    attempt(open -> prepared = open.prepare());
  }

  void confirm() {
    attempt(Sink::confirm);
  }

  /** Whether it has taken every row that it was given. */
  boolean isSound() {
    return !done || isCommitted;
  }

  boolean isCommitted() {
    return isCommitted;
  }

  Section section() {
    List<Frame> parts = new ArrayList<>(address.parts());
    for (RunningQuery query : queries) {
      long columns = QueryState.columns(query.definition);
      parts.add(Frame.of(Label.of(WRITER, query.definition.name(), columns), _ -> {}));
    }
    return new Section(
        Frame.of(
            Label.of(KIND, identity, address.fingerprint()),
            out -> {
              out.writeBoolean(isCommitted);
              out.writeByteArray(prepared);
            }),
        parts);
  }

  boolean isComplete() {
    return queries.stream().allMatch(RunningQuery::hasFinished);
  }

  /** Does nothing but flush until all its queries have run to their end. */
  void commitIfComplete() {
    if (isComplete()) {
      commit();
    } else {
      flush();
    }
  }

  /** Undeploying a program that Java feeds is no failure, so what it wrote is kept. */
  void keep() {
    if (queries.stream().allMatch(query -> query.fault() == null)) {
      commit();
    }
  }

  private void commit() {
    attempt(open -> {
      open.commit();
      isCommitted = true;
    });
    done = true;
  }

  private void attempt(Step step) {
    try {
      if (!done && sink != null) {
        step.run(sink);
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

  @Override
  public void close() throws IOException {
    done = true;
    Sink open = sink;
    sink = null;
    if (open != null) {
      open.close();
    }
  }
}
