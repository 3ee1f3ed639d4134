package io.millrace.runtime.engine;

import io.millrace.api.Account;
import io.millrace.api.Bindings;
import io.millrace.api.Deployment;
import io.millrace.api.Ending;
import io.millrace.api.EngineStatus;
import io.millrace.api.Program;
import io.millrace.api.Progress;
import io.millrace.api.Query;
import io.millrace.api.StateChange;
import io.millrace.runtime.checkpoint.Section;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.Compiler;
import io.millrace.runtime.program.Declaration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A program on an engine, and then each edited one that takes its place. */
final class LocalDeployment implements Deployment {
  private final LocalEngine engine;
  private final Catalog catalog;
  private final Services services;
  private final Checkpoints checkpoints;
  private volatile Edition edition;
  private Consumer<Progress> progress = _ -> {};
  private @Nullable Pause pause;

  /** Empty until the cluster has finished, and null without one. */
  private @Nullable Account ofCluster;

  private boolean hasRun;
  private boolean isRunning;
  private volatile boolean closed;

  /** Deploys, or else throws and leaves the engine as it was. */
  LocalDeployment(CompiledProgram program, Bindings bindings, LocalEngine engine) {
    this.engine = engine;
    catalog = engine.catalog;
    services = engine.services;
    checkpoints = engine.checkpoints;
    edition = new Edition(program, bindings, catalog, List.of(), services, checkpoints);
    Inheritance inheritance = new Inheritance(edition, bindings, checkpoints.saved());
    edition.prepare(inheritance, null);
    checkpoints.unnoticed(() -> {
      catalog.add(this);
      edition.start(inheritance);
    });
    if (inheritance.changesState() && !running().stream().allMatch(RunningQuery::isPastItsInput)) {
      checkpoints.noteChange();
    }
  }

  Edition edition() {
    return edition;
  }

  void pause(Pause begun) {
    pause = begun;
    begun.apply(edition);
  }

  private boolean hasMissed(Channel channel) {
    return pause != null && pause.hasMissed(channel);
  }

  boolean isClosed() {
    return closed;
  }

  List<RunningQuery> running() {
    return edition.network.queries;
  }

  RunningQuery running(String name) {
    return running().stream()
        .filter(query -> query.definition.name().equals(name))
        .findAny()
        .orElseThrow();
  }

  List<RunningQuery> allQueries() {
    return edition.network.allQueries();
  }

  Collection<Channel> channels() {
    return edition.network.inputs.values();
  }

  List<Channel> privateChannels() {
    return edition.network.privateChannels();
  }

  void endRejectedRows() {
    Channel rejectedRows = edition.network.rejectedRows;
    if (rejectedRows != null) {
      services.reporter().rejectedRows.flush();
      rejectedRows.end();
    }
  }

  List<Declaration> declarations() {
    return edition.manifest.declarations();
  }

  int bareQueries() {
    return (int) declarations().stream().filter(Declaration::isBare).count();
  }

  boolean needsTicks() {
    return allQueries().stream().anyMatch(q -> !q.hasEventTime() && q.definition.hasTimeWindow())
        || edition.manifest.streams().stream().anyMatch(stream -> stream.disorder().idleAfter() > 0)
        || edition.endpoints.inlets.stream().anyMatch(Inlet::isRefreshed)
        || channels().stream().anyMatch(input -> input.definition.disorder().idleAfter() > 0);
  }

  @Override
  public List<Query> queries() {
    return running().stream()
        .<Query>map(q -> new LocalQuery(q, services.gate(), () -> q.latest().stop()))
        .toList();
  }

  @Override
  public Query query(String name) {
    return queries().stream()
        .filter(query -> query.name().equalsIgnoreCase(name))
        .findAny()
        .orElseThrow(() -> new IllegalArgumentException("no query is named " + name));
  }

  @Override
  public Account run(Ending ending) {
    return run(End.of(ending));
  }

  @Override
  public Account runUntil(Instant time) {
    return run(End.at(time));
  }

  private Account run(End end) {
    Gate gate = services.gate();
    gate.run(() -> {
      if (hasRun || closed || gate.isNested()) {
        throw new IllegalStateException("a deployment runs once, and not from a listener");
      }
      hasRun = true;
      isRunning = true;
    });
    try {
      if (engine.cluster == null) {
        new Run(this, catalog, services, checkpoints, progress).toEnd(end);
      } else {
        ofCluster = new Account(List.of(), List.of(), List.of());
        ofCluster = new Delegation(engine, this, end).runOn(engine.cluster);
      }
    } finally {
      gate.run(() -> isRunning = false);
    }
    return account();
  }

  @Override
  public void onProgress(Consumer<Progress> listener) {
    progress = listener;
  }

  @Override
  public Program compile(String text) {
    return Compiler.find()
        .compile(
            services.gate().call(() -> aside(() -> engine.request(text, this, firstBareQuery()))));
  }

  /** An edit keeps the numbers of its queries. */
  private int firstBareQuery() {
    return declarations().stream()
        .filter(Declaration::isBare)
        .mapToInt(query -> Integer.parseInt(query.name().substring(1)))
        .min()
        .orElse(engine.nextBareQuery());
  }

  /** Does work with its names out of the catalog. */
  private <T> T aside(Supplier<T> work) {
    if (closed || services.gate().isNested()) {
      throw new IllegalStateException(
          "a deployment is edited while it is deployed, and not from a listener");
    }
    catalog.withdraw(this);
    try {
      return work.get();
    } finally {
      catalog.add(this);
    }
  }

  /** An edition that has not started, with the state that it would take. */
  private record Edit(Edition next, Inheritance inheritance) {}

  private Edit plan(Program program, Bindings bindings) {
    return aside(() -> {
      Edition next =
          new Edition(engine.share(program), bindings, catalog, channels(), services, checkpoints);
      List<Section> state = edition.sections();
      channels().stream()
          .filter(channel ->
              catalog.find(channel.definition.name()) == null
                  && !next.network.inputs.containsValue(channel))
          .forEach(channel -> state.add(StreamState.section(channel)));
      return new Edit(
          next, new Inheritance(next, bindings, new SavedState(state), this::hasMissed));
    });
  }

  @Override
  public List<StateChange> preview(Program program, Bindings bindings) {
    return services.gate().call(() -> plan(program, bindings).inheritance.changes());
  }

  @Override
  public List<StateChange> replace(Program program, Bindings bindings) {
    return checkpoints.exclusively(() -> {
      Edit edit = plan(program, bindings);
      edit.inheritance.requireKept();
      if (!edition.endpoints.outputs.isEmpty()) {
        checkpoints.takeForEdit();
      }
      List<StateChange> changes = edit.inheritance.changes();
      edit.next.prepare(edit.inheritance, edition);
      edition.yieldTo(edit.next, edit.inheritance);
      Collection<Channel> before = channels();
      catalog.withdraw(this);
      edition = edit.next;
      pause = null;
      catalog.add(this);
      catalog.abandonUnused(before);
      edition.start(edit.inheritance);
      engine.deployed(this);
      engine.reserveBareQueries(firstBareQuery() + bareQueries() - 1);
      checkpoints.noteChange();
      hasRun = isRunning;
      return changes;
    });
  }

  @Override
  public EngineStatus status() {
    return services
        .gate()
        .call(() ->
            new Statuses(services.clock())
                .of(
                    Stream.concat(channels().stream(), privateChannels().stream()),
                    allQueries().stream()));
  }

  @Override
  public boolean isLive() {
    return services
        .gate()
        .call(() -> edition.endpoints.inlets.stream().anyMatch(inlet -> inlet.source.isLive()));
  }

  @Override
  public Account account() {
    return ofCluster != null ? ofCluster : services.gate().call(() -> edition.network.account());
  }

  @Override
  public void close() {
    checkpoints.beforeClosing(this::undeploy);
  }

  void undeploy() {
    if (!closed) {
      closed = true;
      edition.stop();
      catalog.remove(this);
    }
  }
}
