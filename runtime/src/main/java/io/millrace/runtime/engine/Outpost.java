package io.millrace.runtime.engine;

import io.millrace.api.Account;
import io.millrace.api.Bindings;
import io.millrace.api.Ending;
import io.millrace.api.Endpoint;
import io.millrace.api.EngineOptions;
import io.millrace.api.Rejection;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.Disorder;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An engine whose rows have been through an {@link Admission} elsewhere. Only {@link #advance} and
 * rows that are in order move its time, and it opens no endpoint. One thread uses it.
 */
public final class Outpost {
  private final LocalEngine engine;
  private final Gate gate;
  private final LocalDeployment deployment;
  private final List<Channel> channels;
  private final List<Changes> relations = new ArrayList<>();

  /**
   * Deploys, or throws DeploymentException.
   *
   * @param inOrder whether the rows of streams with event time come in time order
   * @param saved what {@link #save} wrote, if anything
   */
  public Outpost(
      CompiledProgram program,
      Bindings bindings,
      boolean inOrder,
      EngineOptions options,
      @Nullable InputStream saved)
      throws IOException {
    engine = new LocalEngine(options.threadConfined());
    gate = engine.services.gate();
    if (saved != null) {
      engine.restore(saved);
    }
    deployment =
        engine.deploy(
            program.withInputs(stream -> judged(stream, inOrder)),
            withoutEndpoints(program, bindings));
    channels = engine.catalog.channels();
    deployment.running().forEach(query -> query.results.keepNoRows());
  }

  private static StreamDefinition judged(StreamDefinition stream, boolean inOrder) {
    Disorder disorder = new Disorder(-1, 0, Ticks.NEVER, 0, stream.disorder().onLate());
    return stream.withDisorder(inOrder ? 0 : Ticks.NEVER, disorder);
  }

  /** Keeps the names that were bound, so that deploying checks them. */
  private static Bindings withoutEndpoints(CompiledProgram program, Bindings given) {
    Bindings bindings = new Bindings();
    given.parameters().forEach(bindings::parameter);
    given.queries().forEach(bindings::only);
    given.inputs().keySet().forEach(name -> bindings.input(name, Endpoint.NONE));
    given.outputs().keySet().forEach(name -> bindings.output(name, Endpoint.NONE));
    program.streams().forEach(stream -> bindings.input(stream.name(), Endpoint.NONE));
    program.queries().forEach(query -> bindings.output(query.name(), Endpoint.NONE));
    return bindings;
  }

  /** Takes the rows of a stream, or the changes of a relation or a table. */
  public Stage.Outlet input(Provenance provenance) {
    Channel channel = engine.catalog.get(provenance.definition().name());
    provenance.inform(channel.ledger);
    Stage.Outlet way =
        channel.definition.kind() == StreamDefinition.Kind.STREAM
            ? (_, _, rows, slot) -> offer(channel, rows, slot)
            : new Changes(channel);
    return (time, sign, rows, slot) -> {
      gate.enter();
      try {
        way.accept(time, sign, rows, slot);
      } finally {
        gate.exit();
      }
    };
  }

  private void offer(Channel channel, Rows rows, int slot) {
    Rejection late = channel.offer(rows, slot);
    if (late != null) {
      engine.services.reporter().reject(late);
    }
  }

  /** The relation's rows are kept where they were admitted, so a change can never be left out. */
  private final class Changes implements Stage.Outlet {
    private final Channel channel;

    /** Without event time: the sender's stamp on the last change, and this engine's for it. */
    private long sent = Ticks.NEVER;

    private long stamp = Ticks.DAWN;

    Changes(Channel channel) {
      this.channel = channel;
      relations.add(this);
    }

    @Override
    public void accept(long time, int sign, Rows rows, int slot) {
      if (channel.hasEventTime()) {
        channel.timeline().promise(time);
        stamp = channel.watermark();
      } else if (time != sent
          || engine.services.clock().watermark() > stamp + ProcessingClock.GAP) {
        sent = time;
        stamp = engine.services.clock().stamp();
      }
      channel.readers.pushOrdered(stamp, sign, rows, slot);
    }
  }

  public void subscribe(String query, Stage.Outlet outlet) {
    deployment.running(query).results.addFromNow(row -> row.giveTo(outlet));
  }

  /** Says that no row of any stream will come before that time. */
  public void advance(long watermark) {
    relations.forEach(changes -> changes.sent = Ticks.NEVER);
    gate.run(() -> {
      for (Channel channel : channels) {
        if (channel.hasEventTime()) {
          channel.timeline().promise(watermark);
        } else if (channel.definition.isTimeless()) {
          channel.finishLoad();
        }
      }
    });
  }

  /** No later result is below this, unless it is of a row that was late. */
  public long watermark() {
    return deployment.running().stream()
        .flatMap(query -> query.inflow.timed().stream())
        .mapToLong(Channel::watermark)
        .min()
        .orElse(engine.services.clock().watermark());
  }

  /** Moves processing time. */
  public void tick() {
    engine.tick();
  }

  /** Adds a row to {@code rejected_rows}, without reporting it again. */
  public void hear(Rejection rejection) {
    gate.run(() -> engine.services.reporter().rejectedRows.offer(rejection));
  }

  /** Takes the greatest time of any input row, here or elsewhere. */
  public void end(long greatest, long until, Ending ending) {
    gate.run(
        () -> engine.catalog.end(channels, List.of(deployment), new End(ending, until), greatest));
  }

  public Account account() {
    return deployment.account();
  }

  public void save(OutputStream out) throws IOException {
    engine.checkpoint(out);
  }
}
