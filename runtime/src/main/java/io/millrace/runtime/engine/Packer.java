package io.millrace.runtime.engine;

import io.millrace.api.EngineOptions;
import io.millrace.api.Rejection;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import io.millrace.spi.Collector;
import io.millrace.spi.Field;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes checked rows of what a connector reads, for an {@link Admission} that is elsewhere. */
public abstract class Packer extends RowFiller implements Collector {
  private final Channel channel;
  private final Channel.@Nullable Inspection inspection;
  private final Rows row;
  private int part;

  protected Packer(CompiledProgram program, Map<String, Object> parameters, Provenance provenance) {
    this(channelOf(program, parameters, provenance.definition()));
    provenance.inform(channel.ledger);
  }

  private Packer(Channel channel) {
    super(channel);
    this.channel = channel;
    inspection = channel.newInspection();
    row = channel.intake.newRow();
    begin(row, 0);
  }

  private static Channel channelOf(
      CompiledProgram program, Map<String, Object> parameters, StreamDefinition stream) {
    Services services = LocalEngine.servicesOf(new EngineOptions());
    return new Channel(stream, TimeFormula.Recipe.of(program, stream, parameters), services);
  }

  /**
   * Takes a row at slot 0, which is valid only during the call.
   *
   * @param time DAWN without event time
   * @param textBytes those that its shape does not tell
   */
  protected abstract void packed(long time, Rows rows, long textBytes);

  /** Takes a row that could not be read. */
  protected abstract void refused(Rejection rejection);

  /** Told of a part that the provenance did not list. */
  protected abstract void named(String part);

  /** What a connector is to fill. */
  public final List<Field> fields() {
    return Endpoints.fields(channel, channel.definition);
  }

  public final Shape shape() {
    return channel.intake.shape();
  }

  /** Says which of the provenance's parts the next rows are from, counting from 1. */
  public final void setPart(int number) {
    part = number;
  }

  @Override
  public final void part(String name) {
    List<String> names = channel.ledger.parts.names();
    if (!names.contains(name)) {
      channel.ledger.parts.add(name);
      named(name);
    }
    part = names.indexOf(name) + 1;
  }

  @Override
  public final void accept(long position) {
    try {
      requireComplete();
      if (inspection != null) {
        inspection.apply(row, 0);
      }
    } catch (ValueException e) {
      reject(position, e.getMessage(), describe());
      return;
    }
    channel.setPosition(row, 0, Parts.position(part, position));
    packed(channel.hasEventTime() ? channel.timeOf(row, 0) : Ticks.DAWN, row, extraBytes());
    begin(row, 0);
  }

  @Override
  public final void reject(long position, String detail, String raw) {
    refused(channel.ledger.malformed(Parts.position(part, position), detail, raw));
    begin(row, 0);
  }

  /** What messages call the part in hand. */
  public final String source() {
    return channel.ledger.sourceOf(Parts.position(part, 0));
  }
}
