package io.millrace.runtime.engine;

import io.millrace.api.Rejection;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.ValueException;
import io.millrace.spi.Collector;
import io.millrace.spi.Field;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes the rows that a format reads from one text, with one pass through the gate for all. */
public final class BulkInput {
  /** Is told what becomes of each row, in order. */
  public interface Sender {
    void accepted();

    void rejected(long line, Rejection rejection);

    void warned(String message);
  }

  private final Channel channel;
  private final Services services;
  private final Entrance<?> entrance;
  private final Channel.@Nullable Inspection inspection;

  BulkInput(Channel channel, Services services) {
    this.channel = channel;
    this.services = services;
    entrance = new BatchInput(channel, services);
    inspection = channel.newInspection();
  }

  /** The columns to fill, and how the stream says to read them. */
  public List<Field> fields() {
    return Endpoints.fields(channel, channel.definition);
  }

  /** Whether a running query reads the stream. */
  public boolean isRead() {
    return services.gate().call(() -> !channel.readers.isEmpty());
  }

  /** Throws MillraceException if a query holds too many of its rows already. */
  public void requireRoom() {
    services.gate().run(channel.readers::requireRoom);
  }

  /**
   * Sends what the reader gives its collector. {@code IDLE AFTER} is applied first, so which rows
   * are late depends on the clock, and not on when a timer last ran.
   */
  public void send(Consumer<Collector> reader, Sender sender) {
    services
        .gate()
        .run(() -> {
          entrance.requireOpen();
          channel.tick();
          reader.accept(new Filler(sender));
        });
  }

  /** As {@link io.millrace.api.Input#advanceTo}, after {@code IDLE AFTER} is applied. */
  public void advanceTo(Instant time) {
    services
        .gate()
        .run(() -> {
          channel.tick();
          entrance.advanceTo(time);
        });
  }

  private final class Filler extends RowFiller implements Collector {
    private final Sender sender;
    private final Rows row = channel.intake.newRow();

    Filler(Sender sender) {
      super(channel);
      this.sender = sender;
      begin(row, 0);
    }

    @Override
    public void accept(long line) {
      try {
        requireComplete();
        if (inspection != null) {
          inspection.apply(row, 0);
        }
      } catch (ValueException e) {
        reject(line, String.valueOf(e.getMessage()), describe());
        return;
      }
      channel.setPosition(row, 0, channel.nextPosition());
      Rejection rejection = channel.offer(row, 0);
      if (rejection == null) {
        sender.accepted();
      } else {
        report(line, rejection);
      }
      next();
    }

    @Override
    public void reject(long line, String detail, String raw) {
      report(line, channel.ledger.malformed(channel.nextPosition(), detail, raw));
      next();
    }

    private void report(long line, Rejection rejection) {
      sender.rejected(line, rejection);
      services.reporter().reject(rejection);
    }

    /** Rejections would otherwise pile up until the text ends. */
    private void next() {
      if (channel.ledger.read % Batch.MAX_ROWS == 0) {
        services.reporter().rejectedRows.flush();
      }
      begin(row, 0);
    }

    @Override
    public void warn(String message) {
      sender.warned(message);
    }

    @Override
    public void part(String name) {}

    @Override
    public void idle() {}
  }
}
