package io.millrace.server.application;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.javalin.config.RoutesConfig;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.millrace.api.Program;
import io.millrace.api.StateChange;
import io.millrace.runtime.text.Printable;
import io.millrace.server.core.Bodies;
import io.millrace.server.core.Core;
import io.millrace.server.core.Faults;
import io.millrace.server.core.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The calls that deploy, replace, show, start, stop and delete applications. */
public record ApplicationRoutes(Applications applications, Core core, Bodies bodies) {
  private static final String PARAMETER = "param.";
  private static final String EXAMPLE =
      "{\"text\": \"SELECT ...\", \"parameters\": {\"floor\": 100}, \"reset\": [\"a_query\"]}";

  record Order(
      @Nullable String text,
      @Nullable Map<String, String> parameters,
      @Nullable List<String> reset) {}

  @JsonInclude(NON_NULL)
  record View(
      String name,
      String state,
      @Nullable String error,
      List<String> streams,
      List<String> queries,
      List<Faults.Remark> diagnostics,
      @Nullable List<Change> changes,
      @Nullable Map<String, String> parameters,
      @Nullable String text) {}

  record Change(String name, String state, String detail) {
    static Change of(StateChange change) {
      return new Change(
          change.name(), change.kind().name().toLowerCase(Locale.ROOT), change.detail());
    }
  }

  public void addTo(RoutesConfig routes) {
    routes.get("/applications", call -> call.json(core.look(this::list)));
    routes.get(
        "/applications/{name}", call -> call.json(core.look(() -> view(named(call), null, true))));
    routes.put("/applications/{name}", call -> bodies.read(call, body -> put(call, body)));
    routes.delete("/applications/{name}", this::delete);
    routes.post("/applications/{name}/start", this::start);
    routes.post("/applications/{name}/stop", this::stop);
  }

  private List<View> list() {
    return applications.all().stream().map(each -> view(each, null, false)).toList();
  }

  private Application named(Context call) {
    return applications.named(call.pathParam("name"));
  }

  private void put(Context call, byte[] body) throws IOException {
    Order order = order(body);
    Map<String, String> parameters =
        new TreeMap<>(requireNonNullElse(order.parameters(), Map.of()));
    List<String> resets = new ArrayList<>(requireNonNullElse(order.reset(), List.of()));
    if (order.text() == null || parameters.containsValue(null) || resets.contains(null)) {
      throw Json.unlike(EXAMPLE);
    }
    boolean isDryRun = false;
    for (Map.Entry<String, List<String>> option : call.queryParamMap().entrySet()) {
      String value = option.getValue().get(0);
      if (option.getKey().startsWith(PARAMETER)) {
        parameters.put(option.getKey().substring(PARAMETER.length()), value);
      } else if (option.getKey().equals("reset")) {
        resets.addAll(option.getValue());
      } else if (option.getKey().equals("dry_run")) {
        isDryRun = !value.equals("false");
      } else {
        throw new BadRequestResponse(
            "there is no option %s; there are param.NAME, reset and dry_run"
                .formatted(Printable.quote(option.getKey())));
      }
    }
    String here = Path.of("").toAbsolutePath().toString();
    Definition definition =
        new Definition(call.pathParam("name"), order.text(), parameters, here, false, 1);
    Applications.Outcome outcome = applications.put(definition, resets, isDryRun);
    call.status(outcome.isNew() && !isDryRun ? HttpStatus.CREATED : HttpStatus.OK)
        .json(
            isDryRun
                ? view(outcome.unit(), "checked", null, outcome.changes(), false)
                : view(named(call), outcome.changes(), false));
  }

  /** No CQL starts with a brace, so the type of the body need not be given. */
  private static Order order(byte[] body) throws IOException {
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString();
      if (text.isBlank()) {
        throw new BadRequestResponse("the body is empty; send the application's CQL text");
      }
      return text.stripLeading().startsWith("{")
          ? Json.read(body, Order.class, EXAMPLE)
          : new Order(text, null, null);
    } catch (CharacterCodingException e) {
      throw new BadRequestResponse("the body is not UTF-8 text");
    }
  }

  private void delete(Context call) {
    applications.delete(call.pathParam("name"));
    call.status(HttpStatus.NO_CONTENT);
  }

  private void start(Context call) {
    List<StateChange> changes = applications.start(call.pathParam("name")).changes();
    call.json(view(named(call), changes, false));
  }

  private void stop(Context call) {
    applications.stop(call.pathParam("name"));
    call.json(view(named(call), null, false));
  }

  private static View view(
      Application application, @Nullable List<StateChange> changes, boolean isWhole) {
    String fault = application.fault().orElse(null);
    String state = fault != null ? "failed" : application.isStopped() ? "stopped" : "running";
    return view(application.unit(), state, fault, changes, isWhole);
  }

  /** The operator's files may hold passwords, so only text that came over HTTP goes back. */
  private static View view(
      Unit unit,
      String state,
      @Nullable String error,
      @Nullable List<StateChange> changes,
      boolean isWhole) {
    Program program = unit.program();
    boolean showsText = isWhole && !unit.definition().isTrusted();
    return new View(
        unit.name(),
        state,
        error,
        program.streams().stream().map(Program.StreamInfo::name).toList(),
        program.queries().stream().map(Program.QueryInfo::name).toList(),
        Faults.Remark.of(program.warnings()),
        changes == null ? null : changes.stream().map(Change::of).toList(),
        showsText ? unit.definition().parameters() : null,
        showsText ? unit.definition().text() : null);
  }
}
