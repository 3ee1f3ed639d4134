package io.millrace.server.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.javalin.config.RoutesConfig;
import io.javalin.http.ConflictResponse;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.ServiceUnavailableResponse;
import io.millrace.api.Program;
import io.millrace.api.Query;
import io.millrace.api.Row;
import io.millrace.api.Subscription;
import io.millrace.server.application.Applications;
import io.millrace.server.core.Json;
import io.millrace.spi.ResultFields;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** The calls that read a query's results: as they come, or as a relation stands. */
public final class ResultRoutes {
  /** Each reader has a thread of the server's 250. */
  private static final int MAX_READERS = 100;

  private static final long MAX_BACKLOG = 16 << 20;
  private static final long ALL_BACKLOGS = Runtime.getRuntime().maxMemory() / 8;
  private static final long LOOK_MILLIS = 200;

  /** Only a write shows that a reader has gone, and proxies drop a connection that is silent. */
  private static final int LOOKS_A_PING = 25;

  private final Applications applications;
  private final AtomicInteger readers = new AtomicInteger();

  public ResultRoutes(Applications applications) {
    this.applications = applications;
  }

  public void addTo(RoutesConfig routes) {
    routes.get("/queries/{name}/results", this::results);
    routes.get("/queries/{name}/snapshot", this::snapshot);
  }

  private void snapshot(Context call) throws IOException {
    Query query = applications.query(call.pathParam("name"));
    List<Row> rows = orConflict(() -> query.snapshot(Row.class));
    ResultFields fields = fields(query, false);
    try (Writer out = writer(call, ContentType.JSON)) {
      String separator = "\n";
      out.write("[");
      for (Row row : rows) {
        out.append(separator).append(fields.json(row));
        separator = ",\n";
      }
      out.write(rows.isEmpty() ? "]\n" : "\n]\n");
    }
  }

  private void results(Context call) {
    Query query = applications.query(call.pathParam("name"));
    ResultFields fields = fields(query, query.isChangelog());
    Backlog backlog = new Backlog(() -> Math.min(MAX_BACKLOG, ALL_BACKLOGS / readers.get()));
    try {
      if (readers.incrementAndGet() > MAX_READERS) {
        throw new ServiceUnavailableResponse(
            "there are " + MAX_READERS + " readers of results already");
      }
      try (var _ = subscribe(query, fields, backlog);
          Writer out =
              writer(
                  call.header(Header.CACHE_CONTROL, "no-cache")
                      .header(Header.X_ACCEL_BUFFERING, "no"),
                  "text/event-stream")) {
        backlog.limitFromNowOn();
        relay(query, backlog, out);
      }
    } catch (IOException | InterruptedException e) {
      // The reader has gone, or the server is stopping: there is nobody to tell.
    } finally {
      readers.decrementAndGet();
    }
  }

  private static Subscription subscribe(Query query, ResultFields fields, Backlog backlog) {
    return orConflict(() ->
        query.subscribeToReusedRow(row -> {
          if (!backlog.hasOverflowed()) {
            backlog.add(fields.json(row));
          }
        }));
  }

  /**
   * Javalin's own emitter flushes every event, and wants an Accept header that curl does not send.
   */
  private void relay(Query query, Backlog backlog, Writer out)
      throws IOException, InterruptedException {
    for (int quiet = 0; !backlog.hasOverflowed(); ) {
      out.flush();
      if (send(backlog.take(LOOK_MILLIS), out)) {
        quiet = 0;
      } else if (query.waitsFor().isEmpty() || applications.isClosed()) {
        send(backlog.take(0), out);
        break;
      } else if (++quiet % LOOKS_A_PING == 0) {
        out.write(":\n\n");
      }
    }
    if (backlog.hasOverflowed()) {
      event(
          "error",
          "results came faster than they were read, so some are missing from here on; connect again, or write them INTO an output",
          out);
    } else {
      event(
          "end",
          applications.isClosed()
              ? "the server is stopping"
              : "query " + query.name() + " has finished, failed, or been changed or deleted",
          out);
    }
  }

  /** JSON escapes every line break, so a row is always one event. */
  private static boolean send(List<String> rows, Writer out) throws IOException {
    for (String row : rows) {
      out.append("data: ").append(row).append("\n\n");
    }
    return !rows.isEmpty();
  }

  private static void event(String name, String reason, Writer out) throws IOException {
    out.write("event: " + name + "\ndata: " + Json.write(Map.of("reason", reason)) + "\n\n");
  }

  private static ResultFields fields(Query query, boolean hasSigns) {
    return ResultFields.of(
            List.of(
                new Program.QueryInfo(query.name(), query.columns(), hasSigns, List.of(), null)))
        .get(0);
  }

  private static Writer writer(Context call, String type) throws IOException {
    return new BufferedWriter(
        new OutputStreamWriter(call.contentType(type).res().getOutputStream(), UTF_8));
  }

  private static <T> T orConflict(Supplier<T> call) {
    try {
      return call.get();
    } catch (IllegalStateException e) {
      throw new ConflictResponse(String.valueOf(requireNonNullElse(e.getCause(), e).getMessage()));
    }
  }
}
