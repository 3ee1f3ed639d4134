package io.millrace.server;

import static java.util.stream.Collectors.toMap;

import io.javalin.http.BadRequestResponse;
import io.javalin.http.ConflictResponse;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.ServiceUnavailableResponse;
import io.millrace.api.Diagnostic;
import io.millrace.api.Engine;
import io.millrace.api.Query;
import io.millrace.api.StateChange;
import io.millrace.runtime.text.Printable;
import java.io.IOException;
import java.nio.file.Path;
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

  private static final String ROSTER = "server.applications";

  private final Core core;
  private final Permissions permissions;

  /** Each comes after those that it uses. A change makes a new list. */
  private volatile List<Application> all = List.of();

  private volatile List<Definition> files = List.of();
  private volatile boolean isClosed;

  /** Until it is set no source is read, since a later application would miss the rows. */
  private boolean isOpen;

  Applications(Core core, Permissions permissions) {
    this.core = core;
    this.permissions = permissions;
  }

  public Engine engine() {
    return core.engine();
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

  /** Deploys those of the checkpoint, under the permissions that hold now. */
  synchronized void restore() throws IOException {
    Optional<byte[]> saved = core.store().saved(ROSTER);
    Roster roster = saved.isPresent() ? Roster.read(saved.get()) : Roster.EMPTY;
    core.store().keep(ROSTER, roster::write);
    for (Roster.Entry entry : roster.applications()) {
      Unit unit = compile(entry.definition(), all.stream().map(Application::unit).toList());
      Application application = new Application(unit, engine(), core.log());
      if (!entry.isStopped()) {
        application.deploy(List.of());
      }
      all = Stream.concat(all.stream(), Stream.of(application)).toList();
    }
    files = roster.files();
    core.store().keep(ROSTER, () -> Roster.of(all, files).write());
  }

  /** A file that is as it was at the last start does not undo what has been done since. */
  synchronized void putFiles(List<Definition> given, Collection<String> resets) {
    for (Definition file : given) {
      if (!files.contains(file) || find(file.name()).isEmpty()) {
        put(file, resets, false).unit().program().warnings().forEach(core.log()::remark);
      }
    }
    core.change(() -> files = given);
  }

  synchronized void open() {
    isOpen = true;
    change(() -> {});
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
      Application application =
          existing.orElseGet(() -> new Application(unit, engine(), core.log()));
      change(
          () -> {
            if (existing.isPresent()) {
              changes.addAll(application.replace(unit, resets));
            } else {
              application.deploy(resets);
            }
            rearrange(order, application);
          });
    }
    return new Outcome(unit, existing.isEmpty(), changes);
  }

  private Unit compile(Definition definition, List<Unit> others) {
    List<Diagnostic> objections =
        definition.isTrusted()
            ? List.of()
            : new Sandbox(permissions, Path.of(definition.directory()))
                .objections(definition.request(List.of(), List.of()));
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
    change(
        () -> {
          rearrange(order, application);
          application.stop();
        });
  }

  synchronized Application start(String name) {
    Application application = named(name);
    change(() -> application.deploy(List.of()));
    return application;
  }

  synchronized Application stop(String name) {
    Application application = named(name);
    change(application::stop);
    return application;
  }

  private void change(Runnable work) {
    if (isClosed) {
      throw new ServiceUnavailableResponse("the server is stopping");
    }
    core.change(
        () -> {
          try {
            work.run();
          } finally {
            all = new ArrayList<>(all);
          }
          if (isOpen) {
            all.forEach(Application::read);
          }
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
