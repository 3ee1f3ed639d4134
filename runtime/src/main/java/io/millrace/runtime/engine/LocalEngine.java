package io.millrace.runtime.engine;

import io.millrace.api.Attachment;
import io.millrace.api.Bindings;
import io.millrace.api.Column;
import io.millrace.api.ColumnBatch;
import io.millrace.api.Deployment;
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
import io.millrace.runtime.mapping.Appender;
import io.millrace.runtime.mapping.Intake;
import io.millrace.runtime.mapping.JavaTypes;
import io.millrace.runtime.mapping.ObjectReader;
import io.millrace.runtime.program.Classes;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.Compiler;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** An engine in this process. Its queries run on the threads that send it rows. */
public final class LocalEngine implements Engine {
  private final Services services;
  private final Gate gate;
  private final Catalog catalog = new Catalog();
  private final @Nullable Metronome metronome;
  private final WeakHashMap<Classes, WeakReference<Classes>> classes = new WeakHashMap<>();
  private int bareQueries;

  public LocalEngine(EngineOptions options) {
    gate = new Gate(options.isThreadConfined());
    ProcessingClock clock = new ProcessingClock(options.clock());
    services =
        new Services(gate, new Reporter(gate, options), clock, options.stateLimit(), new Views());
    metronome = options.isThreadConfined() ? null : new Metronome(this::tick);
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
    gate.run(
        () -> {
          gate.requireOpen();
          catalog.register(channel);
        });
  }

  @Override
  @SuppressWarnings("unchecked") // T is ColumnBatch
  public <T> Input<T> input(String stream, Class<T> type) {
    Channel channel = channel(stream);
    if (type == ColumnBatch.class) {
      return (Input<T>) new BatchInput(channel, services);
    }
    Intake intake = channel.javaIntake();
    return new LocalInput<>(
        channel,
        type == Object[].class
            ? intake.arrayReader()
            : ObjectReader.of(type, intake, RelationStore.OP),
        services);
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

  /** An input of whole texts, for a stream that exists. */
  public BulkInput bulkInput(String stream) {
    return new BulkInput(channel(stream), services);
  }

  /**
   * Runs work that sets the clock forward over a time when the engine was down, and so no producer
   * silent.
   */
  public void resume(Runnable setClock) {
    gate.run(
        () -> {
          setClock.run();
          catalog.allChannels().stream()
              .filter(Channel::hasEventTime)
              .forEach(channel -> channel.timeline().excuseSilence());
        });
  }

  private Channel channel(String stream) {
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
    Compiler.Request request =
        gate.call(
            () ->
                new Compiler.Request(
                    text,
                    Compiler.NO_FILE,
                    Path.of(""),
                    catalog.channels().stream().map(c -> c.definition.withoutEndpoint()).toList(),
                    catalog.declarations(),
                    bareQueries + 1));
    return Compiler.find().compile(request);
  }

  @Override
  public Deployment deploy(Program program) {
    return deploy(program, new Bindings());
  }

  @Override
  public LocalDeployment deploy(Program program, Bindings bindings) {
    return gate.call(
        () -> {
          gate.requireOpen();
          LocalDeployment deployment =
              new LocalDeployment(
                  ((CompiledProgram) program).sharing(classes), bindings, catalog, services);
          bareQueries += deployment.bareQueries();
          if (metronome != null && deployment.needsTicks()) {
            metronome.start();
          }
          return deployment;
        });
  }

  @Override
  public void tick() {
    gate.runInTurn(() -> catalog.tick(services.clock()));
  }

  @Override
  public EngineStatus status() {
    return gate.call(
        () ->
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
    gate.runInTurn(
        () -> {
          catalog.end(catalog.channels(), catalog.deployments(), end);
          catalog.deployments().forEach(LocalDeployment::commit);
        });
  }

  /** Writes the state of every stream and query, as it is between two calls. */
  public void save(OutputStream out) throws IOException {
    gate.enter();
    try {
      new Snapshot(catalog, services).save(new DataOutputStream(out));
    } finally {
      gate.exit();
    }
  }

  @Override
  public void checkpoint() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void checkpoint(OutputStream out) throws IOException {
    save(out);
  }

  @Override
  public List<StateChange> preview(Program program, Bindings bindings) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void attach(String name, Attachment attachment) {}

  @Override
  public Optional<byte[]> attachment(String name) {
    return Optional.empty();
  }

  @Override
  public void atomically(Runnable work) {
    work.run();
  }

  @Override
  public void restore(InputStream in) throws IOException {
    gate.enter();
    try {
      new Snapshot(catalog, services).restore(new DataInputStream(in));
    } finally {
      gate.exit();
    }
  }

  @Override
  public void close() {
    if (metronome != null) {
      metronome.stop();
    }
    gate.run(
        () -> {
          gate.close();
          catalog.deployments().forEach(LocalDeployment::close);
          catalog.channels().forEach(Channel::abandon);
        });
  }
}
