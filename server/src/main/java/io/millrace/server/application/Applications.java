package io.millrace.server.application;

import static java.util.stream.Collectors.toMap;

import io.javalin.http.BadRequestResponse;
import io.javalin.http.ConflictResponse;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.ServiceUnavailableResponse;
import io.millrace.api.Query;
import io.millrace.api.StateChange;
import io.millrace.runtime.text.Printable;
import io.millrace.server.core.Core;
import io.millrace.server.core.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The applications on a server's engine. Changes come one at a time, and any thread may look. */
@SuppressWarnings("ReferenceEquality")
public final class Applications {
  /** What a new or edited definition is, and what it does to the state that it finds. */
  record Outcome(Unit unit, boolean isNew, List<StateChange> changes) {}

  private static final String ROSTER = "server.applications";

  private final Core core;

  /** Throws if a text names what it may not. */
  private final Consumer<Definition> censor;

  /** Each comes after those that it uses. A change makes a new list. */
  private volatile List<Application> all = List.of();

  private volatile List<Definition> files = List.of();
  private volatile boolean isClosed;

  /**
   * Until it is set no source is read, since a later application would miss the rows; nor is a
   * change settled, since its tables are not loaded.
   */
  private boolean isOpen;

  public Applications(Core core, Consumer<Definition> censor) {
    this.core = core;
    this.censor = censor;
  }

  public List<Application> all() {
    return all;
  }

  /** Throws what becomes a 404. */
  Application named(String name) {
    return find(name)
        .orElseThrow(() -> unknown("application", name, all.stream().map(Application::name)));
  }

  private Optional<Application> find(String name) {
    return all.stream().filter(each -> each.name().equalsIgnoreCase(name)).findAny();
  }

  /** The application that has a query. Throws what becomes a 404. */
  private Application ownerOf(String query) {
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

  public static NotFoundResponse unknown(String kind, String name, Stream<String> known) {
    List<String> names = known.distinct().toList();
    return new NotFoundResponse(
        "no %s is named %s; there are %s"
            .formatted(
                kind, Printable.quote(name), names.isEmpty() ? "none" : Printable.list(names)));
  }

  /** Deploys those of the checkpoint, under the permissions that hold now. */
  public synchronized void restore(Collection<String> resets) throws IOException {
    Optional<byte[]> saved = core.store().saved(ROSTER);
    Roster roster = saved.isPresent() ? Roster.read(saved.get()) : Roster.EMPTY;

    for (Roster.Entry entry : roster.applications()) {
      Unit unit = compile(entry.definition(), all.stream().map(Application::unit).toList());
      Application application = new Application(unit, unit.own(resets), entry.pause(), core);
      all = Stream.concat(all.stream(), Stream.of(application)).toList();
    }
    files = roster.files();
    core.store().keep(ROSTER, () -> Roster.of(all, files).write());
  }

  /** A file that is as it was at the last start does not undo what has been done since. */
  public synchronized void putFiles(List<Definition> given, Collection<String> resets) {
    for (Definition file : given) {
      if (!files.contains(file) || find(file.name()).isEmpty()) {
        put(file, resets, false).unit().program().warnings().forEach(core.log()::remark);
      }
    }
    if (!files.equals(given)) {
      change(null, () -> files = given);
    }
  }

  public synchronized void open() {
    isOpen = true;
    core.turnstile()
        .pass(() -> {
          readSources();
          core.store().settle();
          core.store().checkpointIfAble();
        });
  }

  /** Deploys or replaces, or else throws and changes nothing. Rows flow on while it compiles. */
  synchronized Outcome put(Definition given, Collection<String> named, boolean isDryRun) {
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
    Collection<String> resets = given.isTrusted() ? unit.own(named) : named;
    List<Unit> order = Sharing.arrange(Stream.concat(others.stream(), Stream.of(unit)).toList());
    List<StateChange> changes = new ArrayList<>();
    if (existing.isEmpty()) {
      changes.addAll(core.engine().preview(unit.program(), unit.bindings(resets)));
      if (!isDryRun) {
        change(null, () -> rearrange(order, new Application(unit, resets, null, core)));
      }
    } else if (isDryRun) {
      changes.addAll(existing.get().preview(unit, resets));
    } else {
      change(
          existing.get(),
          () -> {
            changes.addAll(existing.get().replace(unit, resets));
            rearrange(order, existing.get());
          });
    }
    return new Outcome(unit, existing.isEmpty(), changes);
  }

  private Unit compile(Definition definition, List<Unit> others) {
    censor.accept(definition);
    return Unit.compile(definition, others);
  }

  private static int nextNumber(List<Unit> others) {
    return others.stream()
        .mapToInt(unit ->
            unit.definition().firstNumber()
                + (int) unit.declarations().filter(each -> each.isBare()).count())
        .max()
        .orElse(1);
  }

  synchronized void delete(String name) {
    Application application = named(name);
    List<Unit> order = Sharing.arrange(unitsWithout(name));
    requireChangeable(application);
    application.closeSources();
    change(
        application,
        () -> {
          core.store().checkpointIfAble();
          rearrange(order, application);
          application.undeploy();
        });
  }

  /** What cannot go on, having failed or missed rows that it needs, starts empty. */
  synchronized Outcome start(String name) {
    Application application = named(name);
    Unit unit = application.unit();
    List<StateChange> changes = new ArrayList<>();
    if (application.isStopped() || application.fault().isPresent()) {
      change(
          application,
          () -> changes.addAll(application.replace(unit, queriesOf(application).toList())));
    }
    return new Outcome(unit, false, changes);
  }

  synchronized void stop(String name) {
    Application application = named(name);
    requireChangeable(null);
    change(application, application::stop);
  }

  /** Between two requests, and between two batches of the application that is changed. */
  private void change(@Nullable Application target, Runnable work) {
    requireChangeable(target);
    core.turnstile()
        .pass(() -> {
          try {
            Optional.ofNullable(target).ifPresent(Application::holdSources);
            core.store().change(work);
          } finally {
            readSources();
          }
          if (isOpen) {
            core.store().settle();
          }
        });
  }

  private void readSources() {
    if (isOpen) {
      all.forEach(Application::readSources);
    }
    all = new ArrayList<>(all);
  }

  /** No checkpoint follows a failure, so only a change that may mend one could be kept. */
  private void requireChangeable(@Nullable Application target) {
    if (isClosed) {
      throw new ServiceUnavailableResponse("the server is stopping");
    }
    if (core.store() != Store.NONE && (target == null || target.queryFault().isEmpty())) {
      for (Application other : all) {
        if (other.queryFault().isPresent()) {
          throw new ConflictResponse(
              ("a query of application %s has failed, so no change can be saved; restart the"
                      + " server to give it its rows again, or start, replace or delete %1$s to"
                      + " give them up")
                  .formatted(other.name()));
        }
      }
    }
  }

  public boolean isClosed() {
    return isClosed;
  }

  public synchronized void close() {
    isClosed = true;
    all.forEach(Application::closeSources);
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
