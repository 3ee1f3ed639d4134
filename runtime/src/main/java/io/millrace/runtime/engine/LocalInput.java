package io.millrace.runtime.engine;

import io.millrace.runtime.mapping.RowReader;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.ValueException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Copies users' objects into a stream. */
final class LocalInput<T> extends Entrance<T> {
  private final RowReader reader;
  private final Rows row;
  private final Ledger ledger;
  private final int positionWord;

  /** Null unless one word of the row is its time. */
  private final @Nullable Timeline timeline;

  private final int timeWord;

  LocalInput(Channel channel, RowReader reader, Services services) {
    super(channel, services);
    this.reader = reader;
    row = channel.intake.newRow();
    ledger = channel.ledger;
    positionWord = channel.positionWord();
    timeWord = channel.timeWord();
    timeline = timeWord < 0 ? null : channel.timeline();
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
        offerRow();
      }
    } finally {
      gate.exit();
    }
  }

  /** The first way does what the second would, with less to look up. */
  private void offerRow() {
    long[] words = row.words;
    if (timeline != null && timeline.goesStraight(words[timeWord])) {
      words[positionWord] = ++ledger.read;
      timeline.goStraight(words[timeWord], row, 0);
    } else {
      channel.readers.requireRoom();
      offer(row, 0);
    }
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
