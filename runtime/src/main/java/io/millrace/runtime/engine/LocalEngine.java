package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Attachment;
import io.millrace.api.Bindings;
import io.millrace.api.Column;
import io.millrace.api.ColumnBatch;
import io.millrace.api.Deployment;
import io.millrace.api.DeploymentException;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.EngineStatus;
import io.millrace.api.EventTime;
import io.millrace.api.Input;
import io.millrace.api.Program;
import io.millrace.api.Query;
import io.millrace.api.RecentRejection;
import io.millrace.api.RowWriter;
import io.millrace.api.StateChange;
import io.millrace.runtime.checkpoint.CheckpointFormat;
import io.millrace.runtime.checkpoint.Section;
import io.millrace.runtime.mapping.Appender;
import io.millrace.runtime.mapping.JavaTypes;
import io.millrace.runtime.program.Classes;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.Compiler;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An engine in this process. Its queries run on the threads that send it rows. */
public final class LocalEngine implements Engine {
  final Services services;
  final Catalog catalog = new Catalog();
  final Checkpoints checkpoints;

  private final Gate gate;
  private final @Nullable Metronome metronome;
  private final WeakHashMap<Classes, WeakReference<Classes>> classes = new WeakHashMap<>();
  private int bareQueries;
  @Nullable Cluster cluster;

  public LocalEngine(EngineOptions options) {
    this(options, null);
  }

  /** For a stream that no query reads, and that one thread feeds. */
  static Services servicesOf(EngineOptions options) {
    return new LocalEngine(options.threadConfined()).services;
  }

  /** An engine that previews programs against the state in a folder, which a run may be using. */
  public static LocalEngine looking(Path folder, Consumer<String> warnings) {
    return new LocalEngine(new EngineOptions().threadConfined().onWarning(warnings), folder);
  }

  private LocalEngine(EngineOptions options, @Nullable Path lookedAt) {
    gate = new Gate(options.isThreadConfined());
    ProcessingClock clock = new ProcessingClock(options.clock(), options.statusClock());
    services =
        new Services(
            gate,
            new Reporter(gate, options),
            clock,
            options.stateLimit(),
            new Views(),
            new Sharding(options.parallelism(), gate));
    metronome =
        options.isThreadConfined() ? null : new Metronome(this::moveTime, services.reporter());
    checkpoints = new Checkpoints(options, lookedAt, catalog, services);
  }

  @Override
  public <T> Input<T> registerStream(String name, Class<T> type, EventTime time) {
    register(name, JavaTypes.columnsOf(type), time);
    return input(name, type);
  }

  @Override
  public <T> Input<T> registerStream(String name, Class<T> type) {
    register(name, JavaTypes.columnsOf(type), null);
    return input(name, type);
  }

  @Override
  public Input<Map<String, ?>> registerStream(String name, List<Column> columns, EventTime time) {
    register(name, columns, time);
    return input(name);
  }

  @Override
  public Input<Map<String, ?>> registerStream(String name, List<Column> columns) {
    register(name, columns, null);
    return input(name);
  }

  private void register(String name, List<Column> columns, @Nullable EventTime time) {
    Channel channel = new Channel(Registration.define(name, columns, time), null, services);
    channel.ticksPerUnit = time == null || time.unit() == null ? 0 : time.unit().toNanos(1);
    gate.run(() -> {
      gate.requireOpen();
      inherit(channel);
      checkpoints.begin();
    });
  }

  private void inherit(Channel channel) {
    String name = channel.definition.name();
    SavedState saved = checkpoints.saved();
    Section section = saved.find(StreamState.KIND, name);
    StreamState state = new StreamState(channel, section);
    if (state.refusal() != null) {
      throw new DeploymentException("the state of " + name + " cannot be kept: " + state.refusal());
    }
    try {
      state.load();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    checkpoints.unnoticed(() -> catalog.register(channel));
    if (section != null) {
      saved.remove(section);
    }
  }

  @Override
  @SuppressWarnings("unchecked") // T is ColumnBatch
  public <T> Input<T> input(String stream, Class<T> type) {
    Channel channel = channel(stream);
    if (type == ColumnBatch.class) {
      return (Input<T>) new BatchInput(channel, services);
    }
    return new LocalInput<>(channel, channel.readerOf(type), services);
  }

  @Override
  public Input<Map<String, ?>> input(String stream) {
    Channel channel = channel(stream);
    return new LocalInput<>(channel, channel.javaIntake().mapReader(), services);
  }

  @Override
  public Input<String> jsonInput(String stream) {
    Channel channel = channel(stream);
    return new LocalInput<>(channel, new TextReader(channel, "json"), services);
  }

  @Override
  public RowWriter writer(String stream) {
    Channel channel = channel(stream);
    Input<Appender> input =
        new LocalInput<>(channel, (source, into) -> ((Appender) source).copyTo(into), services);
    return new Appender(channel.javaIntake(), channel.intake.newRow(), input::send);
  }

  public Backstage backstage() {
    return new Backstage(this);
  }

  Channel channel(String stream) {
    return gate.call(() -> catalog.get(stream));
  }

  @Override
  public Query query(String text) {
    return query(text, Map.of());
  }

  @Override
  public Query query(String text, Map<String, ?> parameters) {
    Program program = compile(text);
    if (program.queries().size() != 1) {
      throw new IllegalArgumentException(
          "the text has " + program.queries().size() + " queries; compile and deploy it");
    }
    Bindings bindings = new Bindings();
    parameters.forEach(bindings::parameter);
    LocalDeployment deployment = deploy(program, bindings);
    return new LocalQuery(deployment.running().get(0), gate, deployment::close);
  }

  @Override
  public Program compile(String text) {
    return Compiler.find().compile(gate.call(() -> request(text, null, nextBareQuery())));
  }

  /** Takes the deployment whose declarations are to be left out. */
  Compiler.Request request(String text, @Nullable LocalDeployment apart, int firstBareQuery) {
    return new Compiler.Request(
        text,
        Compiler.NO_FILE,
        Path.of(""),
        catalog.channels().stream().map(c -> c.definition.withoutEndpoint()).toList(),
        catalog.declarations(apart),
        firstBareQuery);
  }

  void reserveBareQueries(int upTo) {
    bareQueries = Math.max(bareQueries, upTo);
  }

  int nextBareQuery() {
    return bareQueries + 1;
  }

  CompiledProgram share(Program program) {
    return ((CompiledProgram) program).sharing(classes);
  }

  @Override
  public Deployment deploy(Program program) {
    return deploy(program, new Bindings());
  }

  @Override
  public LocalDeployment deploy(Program program, Bindings bindings) {
    return gate.call(() -> {
      gate.requireOpen();
      LocalDeployment deployment = new LocalDeployment(share(program), bindings, this);
      bareQueries += deployment.bareQueries();
      deployed(deployment);
      return deployment;
    });
  }

  /** Starts the timers that a new program needs. */
  void deployed(LocalDeployment deployment) {
    if (metronome != null && deployment.needsTicks()) {
      metronome.start();
    }
    checkpoints.begin();
  }

  @Override
  public void tick() {
    moveTime();
    checkpoints.takeIfDue();
  }

  private void moveTime() {
    gate.runInTurn(() -> catalog.tick(services.clock()));
  }

  @Override
  public EngineStatus status() {
    return gate.call(() ->
        new Statuses(services.clock())
            .of(
                catalog.allChannels().stream(),
                catalog.deployments().stream().flatMap(each -> each.allQueries().stream())));
  }

  @Override
  public List<RecentRejection> recentRejections() {
    return gate.call(services.reporter().recent::list);
  }

  @Override
  public void endInput(Ending ending) {
    endInput(End.of(ending));
  }

  @Override
  public void endInputAt(Instant time) {
    endInput(End.at(time));
  }

  private void endInput(End end) {
    try {
      gate.runInTurn(() -> catalog.end(catalog.channels(), catalog.deployments(), end));
    } finally {
      checkpoints.commit(gate.call(checkpoints.snapshot::outputs));
    }
  }

  @Override
  public void checkpoint() throws IOException {
    checkpoints.takeNow(null);
  }

  @Override
  public void checkpoint(OutputStream out) throws IOException {
    checkpoints.takeNow(requireNonNull(out));
  }

  @Override
  public void restore(InputStream in) throws IOException {
    gate.enter();
    try {
      if (checkpoints.hasFolder() || !catalog.channels().isEmpty()) {
        throw new IllegalStateException(
            "only an engine that has no state folder and no streams yet can be restored");
      }
      checkpoints.snapshot.restore(CheckpointFormat.read(in), 0);
    } finally {
      gate.exit();
    }
  }

  @Override
  public List<StateChange> preview(Program program, Bindings bindings) {
    return gate.call(() -> {
      Edition edition =
          new Edition(share(program), bindings, catalog, List.of(), services, checkpoints);
      return new Inheritance(edition, bindings, checkpoints.saved()).changes();
    });
  }

  @Override
  public void attach(String name, Attachment attachment) {
    gate.run(() -> checkpoints.snapshot.attachments.put(name, attachment));
  }

  @Override
  public Optional<byte[]> attachment(String name) {
    return gate.call(() -> checkpoints.snapshot.restored(name));
  }

  @Override
  public void atomically(Runnable work) {
    checkpoints.atomically(work);
  }

  @Override
  public void close() {
    if (metronome != null) {
      metronome.stop();
    }
    checkpoints.beforeClosing(() -> {
      gate.close();
      catalog.deployments().forEach(LocalDeployment::undeploy);
      catalog.channels().forEach(Channel::abandon);
      checkpoints.close();
      services.sharding().close();
    });
  }
}
