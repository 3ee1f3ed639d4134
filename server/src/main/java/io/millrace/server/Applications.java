package io.millrace.server;

import static java.util.stream.Collectors.toMap;

import io.javalin.http.BadRequestResponse;
import io.javalin.http.ConflictResponse;
import io.javalin.http.NotFoundResponse;
import io.millrace.api.Diagnostic;
import io.millrace.api.Engine;
import io.millrace.api.Query;
import io.millrace.api.StateChange;
import io.millrace.runtime.text.Printable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The applications on a server's engine. Changes come one at a time, and any thread may look. */
public final class Applications {
  /** What a new or edited definition is, and what it does to the state that it finds. */
  record Outcome(Unit unit, boolean isNew, List<StateChange> changes) {}

  private final Engine engine;
  private final Sandbox sandbox;
  private final Turnstile turnstile;
  private final Log log;

  /** Each comes after those that it uses. A change makes a new list. */
  private volatile List<Application> all = List.of();

  private volatile boolean isClosed;

  Applications(Engine engine, Sandbox sandbox, Turnstile turnstile, Log log) {
    this.engine = engine;
    this.sandbox = sandbox;
    this.turnstile = turnstile;
    this.log = log;
  }

  public Engine engine() {
    return engine;
  }

  public List<Application> all() {
    return all;
  }

  /** Throws what becomes a 404. */
  public Application named(String name) {
    return find(name)
        .orElseThrow(() -> unknown("application", name, all.stream().map(Application::name)));
  }

  private Optional<Application> find(String name) {
    return all.stream().filter(each -> each.name().equalsIgnoreCase(name)).findAny();
  }

  /** The application that has a query. Throws what becomes a 404. */
  public Application ownerOf(String query) {
    return all.stream()
        .filter(each -> queriesOf(each).anyMatch(query::equalsIgnoreCase))
        .findAny()
        .orElseThrow(() -> unknown("query", query, all.stream().flatMap(Applications::queriesOf)));
  }

  /** Throws what becomes a 404, or a 409 if its application is stopped. */
  public Query query(String name) {
    Application owner = ownerOf(name);
    return owner.queries().stream()
        .filter(query -> query.name().equalsIgnoreCase(name))
        .findAny()
        .orElseThrow(() -> new ConflictResponse("application " + owner.name() + " is stopped"));
  }

  private static Stream<String> queriesOf(Application application) {
    return application.program().manifest().queries().stream().map(query -> query.name());
  }

  static NotFoundResponse unknown(String kind, String name, Stream<String> known) {
    List<String> names = known.distinct().toList();
    return new NotFoundResponse(
        "no %s is named %s; there are %s"
            .formatted(
                kind, Printable.quote(name), names.isEmpty() ? "none" : Printable.list(names)));
  }

  /** Deploys or replaces, or else throws and changes nothing. Rows flow on while it compiles. */
  synchronized Outcome put(Definition given, Collection<String> resets, boolean isDryRun) {
    if (!given.name().matches("\\w[\\w.-]{0,99}")) {
      throw new BadRequestResponse(
          "an application's name is up to 100 letters, digits, _, . and -, not "
              + Printable.quote(given.name()));
    }
    Optional<Application> existing = find(given.name());
    List<Unit> others = unitsWithout(given.name());
    int firstNumber =
        existing.map(old -> old.definition().firstNumber()).orElseGet(() -> nextNumber(others));
    Unit unit = compile(given.numberedFrom(firstNumber), others);
    List<Unit> order = Sharing.arrange(Stream.concat(others.stream(), Stream.of(unit)).toList());
    List<StateChange> changes = new ArrayList<>();
    if (!isDryRun) {
      Application application = existing.orElseGet(() -> new Application(unit, engine, log));
      turnstile.pass(
          () -> {
            if (existing.isPresent()) {
              changes.addAll(application.replace(unit, resets));
            } else {
              application.deploy();
            }
            rearrange(order, application);
            application.read();
          });
    }
    return new Outcome(unit, existing.isEmpty(), changes);
  }

  private Unit compile(Definition definition, List<Unit> others) {
    List<Diagnostic> objections =
        definition.isTrusted()
            ? List.of()
            : sandbox.objections(definition.request(List.of(), List.of()));
    if (!objections.isEmpty()) {
      throw new Faults.Denied(objections);
    }
    return Unit.compile(definition, others);
  }

  private static int nextNumber(List<Unit> others) {
    return others.stream()
        .mapToInt(
            unit ->
                unit.definition().firstNumber()
                    + (int) unit.declarations().filter(each -> each.isBare()).count())
        .max()
        .orElse(1);
  }

  synchronized void delete(String name) {
    Application application = named(name);
    List<Unit> order = Sharing.arrange(unitsWithout(name));
    turnstile.pass(
        () -> {
          rearrange(order, application);
          application.stop();
        });
  }

  synchronized void start(Application application) {
    turnstile.pass(
        () -> {
          application.deploy();
          all = new ArrayList<>(all);
          application.read();
        });
  }

  synchronized void stop(Application application) {
    turnstile.pass(
        () -> {
          all = new ArrayList<>(all);
          application.stop();
        });
  }

  boolean isClosed() {
    return isClosed;
  }

  synchronized void close() {
    isClosed = true;
    all.forEach(Application::stopReading);
  }

  private List<Unit> unitsWithout(String name) {
    return all.stream()
        .filter(each -> !each.name().equalsIgnoreCase(name))
        .map(Application::unit)
        .toList();
  }

  private void rearrange(List<Unit> order, Application changed) {
    Map<String, Application> byName =
        Stream.concat(all.stream(), Stream.of(changed))
            .distinct()
            .collect(toMap(Application::name, each -> each));
    all = order.stream().map(unit -> byName.get(unit.name())).toList();
  }
}
