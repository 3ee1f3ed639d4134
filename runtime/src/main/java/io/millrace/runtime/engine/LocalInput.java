package io.millrace.runtime.engine;

import io.millrace.runtime.mapping.Handles;
import io.millrace.runtime.mapping.RowReader;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.ValueException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.Objects;

/** Copies users' objects into a stream. */
final class LocalInput<T> extends Entrance<T> {
  private final RowReader reader;
  private final Rows row;

  /**
   * Calls {@link #offerRow}, in a way that the JIT does not inline. That keeps {@link #send} small
   * enough to be inlined itself, so an object that its caller makes for it need not be allocated.
   */
  private final MethodHandle offerRow =
      Handles.find(MethodHandles.lookup(), LocalInput.class, "offerRow").bindTo(this);

  LocalInput(Channel channel, RowReader reader, Services services) {
    super(channel, services);
    this.reader = reader;
    row = channel.intake.newRow();
  }

  @Override
  public void send(T source) {
    Objects.requireNonNull(source, "the row is null");
    gate.enter();
    try {
      requireOpen();
      if (gate.isNested()) {
        sendLater(source);
      } else if (read(source, row)) {
        offerRow.invokeExact();
      }
    } catch (Throwable e) {
      throw Handles.rethrow(e);
    } finally {
      gate.exit();
    }
  }

  void offerRow() {
    channel.readers.requireRoom();
    offer(row, 0);
  }

  private void sendLater(Object source) {
    Rows spare = channel.intake.newRow();
    if (read(source, spare)) {
      offerLater(spare, 0);
    }
  }

  private boolean read(Object source, Rows into) {
    try {
      reader.read(source, into);
      inspect(into, 0);
      return true;
    } catch (ValueException e) {
      refuse(
          e.getMessage(),
          source instanceof Object[] values ? Arrays.deepToString(values) : source.toString());
      return false;
    }
  }
}
