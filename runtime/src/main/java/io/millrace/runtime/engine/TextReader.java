package io.millrace.runtime.engine;

import io.millrace.runtime.mapping.RowReader;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.ValueException;
import io.millrace.spi.Field;
import io.millrace.spi.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads the rows that Java sends as text in a format. */
final class TextReader implements RowReader {
  private static final Map<Long, String> COUNTS_BY_TICKS =
      Map.of(
          1L,
          "epoch_nanos",
          1_000L,
          "epoch_micros",
          1_000_000L,
          "epoch_millis",
          1_000_000_000L,
          "epoch_seconds");

  private final Format.Parser parser;
  private final RowFiller filler;

  TextReader(Channel channel, String format) {
    parser = Format.named(format).parser(fields(channel));
    filler = new RowFiller(channel);
  }

  /** A time that Java sends as a count is one in text too. */
  private static List<Field> fields(Channel channel) {
    List<Field> fields = new ArrayList<>(Endpoints.fields(channel, channel.definition));
    String count = COUNTS_BY_TICKS.get(channel.ticksPerUnit);
    if (count != null) {
      int column = channel.definition.timeColumn();
      Field time = fields.get(column);
      fields.set(
          column, new Field(time.column(), time.path(), List.of(count, "iso"), time.zone(), false));
    }
    return fields;
  }

  @Override
  public void read(Object source, Rows into) {
    filler.begin(into, 0);
    String fault = parser.parse((String) source, filler);
    if (fault != null) {
      throw new ValueException(fault);
    }
    filler.requireComplete();
  }
}
