package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.runtime.value.Ticks;
import io.millrace.spi.Collector;
import io.millrace.spi.Connector;
import io.millrace.spi.Source;
import io.millrace.spi.SourceRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * {@code REFRESH EVERY}: reads a table again in the background, and changes it in one step once all
 * its rows are there. So no query waits for the source, or sees half a table.
 */
final class Refresh {
  private final Channel table;
  private final SourceRequest request;
  private final Services services;
  private long due;
  private @Nullable Thread reader;
  private CompletableFuture<List<Batch>> rows = new CompletableFuture<>();

  /** Takes a table that has just been loaded. */
  Refresh(Channel table, SourceRequest request, Services services) {
    this.table = table;
    this.request = request;
    this.services = services;
    schedule();
  }

  private void schedule() {
    due = Ticks.plus(services.clock().read(), table.definition.refresh());
  }

  /** Inside the gate. It never waits. */
  void tick() {
    if (table.hasEnded()) {
      cancel();
    } else if (reader == null && services.clock().read() >= due) {
      start();
    } else if (reader != null && rows.isDone()) {
      reader = null;
      schedule();
      finish();
    }
  }

  private void start() {
    Decoder decoder = new Decoder(table, new Reopened(request), services.clock());
    CompletableFuture<List<Batch>> all = new CompletableFuture<>();
    rows = all;
    reader = Metronome.daemon("refresh", () -> collect(decoder, all));
    reader.start();
  }

  private static void collect(Decoder decoder, CompletableFuture<List<Batch>> all) {
    List<Batch> batches = new ArrayList<>();
    try {
      while (batches.isEmpty() || !batches.getLast().isLast) {
        batches.add(requireNonNull(decoder.poll(Long.MAX_VALUE)));
      }
      decoder.checkComplete();
      all.complete(batches);
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      decoder.cancel();
      all.completeExceptionally(e);
    }
  }

  private void finish() {
    CompletableFuture<List<Batch>> read = rows;
    rows = new CompletableFuture<>();
    List<Batch> batches;
    try {
      batches = read.join();
    } catch (CompletionException e) {
      String cause = requireNonNull(e.getCause()).getMessage();
      services.reporter().warn(table.definition.name() + " keeps its old rows for now: " + cause);
      return;
    }
    table.beginLoad(false);
    batches.forEach(this::take);
    table.finishLoad();
  }

  private void take(Batch batch) {
    batch.newParts.forEach(table.ledger.parts::add);
    batch.notices.forEach(notice -> notice.report(table.ledger, services.reporter()));
    for (int slot = 0; slot < batch.size; slot++) {
      table.offer(batch.rows, slot);
    }
  }

  void cancel() {
    if (reader != null) {
      reader.interrupt();
    }
  }

  /** Opens the source on the thread that reads it, as that too may take long. */
  private record Reopened(SourceRequest request) implements Source {
    @Override
    public String name() {
      return request.stream();
    }

    @Override
    public void read(Collector collector) throws IOException {
      try (Source source = Connector.of(request.endpoint()).openSource(request)) {
        source.read(collector);
      }
    }

    @Override
    public void close() {}
  }
}
