package io.millrace.runtime.engine;

import io.millrace.api.Rejection;
import io.millrace.runtime.operator.Failures;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.Ticks;
import java.util.List;
import java.util.function.Consumer;

/** Names the rows of a stream in rejections, on a machine other than the one that read them. */
public final class Provenance {
  private final StreamDefinition definition;
  private final Layout layout;
  private final Ledger ledger;

  /** Takes what messages call the source, and the names of its parts. */
  public Provenance(StreamDefinition definition, String source, List<String> parts) {
    this.definition = definition;
    layout = definition.layout();
    ledger = new Ledger(definition, layout);
    ledger.source = source;
    parts.forEach(ledger.parts::add);
  }

  public StreamDefinition definition() {
    return definition;
  }

  /** A restored ledger keeps the parts that its rows were numbered by. */
  void inform(Ledger other) {
    other.source = ledger.source;
    ledger.parts.names().stream().skip(other.parts.names().size()).forEach(other.parts::add);
  }

  public Failures.Place placeOf(Rows rows, int slot) {
    return ledger.placeOf(layout, rows, slot);
  }

  /**
   * Applies ON LATE to a row below the watermark. True if the row is to be used at the watermark.
   */
  public boolean admitsLate(
      long time, long watermark, Rows rows, int slot, Consumer<Rejection> rejections) {
    Gate gate = new Gate(true);
    Latecomers latecomers =
        new Latecomers(
            definition.disorder().onLate(),
            layout.cell(definition.timeColumn()),
            ledger,
            new Readers(),
            gate);
    if (latecomers.adjust(watermark, rows, slot)) {
      return true;
    }
    gate.run(() -> rejections.accept(latecomers.reject(time, watermark, rows, slot)));
    return false;
  }

  /** Takes the source to name if no input row is behind the failure. */
  public static Rejection rejectionOf(Failures.Failure failure, String query, String source) {
    Failures.Place place = failure.input();
    String detail = failure.detail();
    if (place == null) {
      place = new Failures.Place(source, 0, "");
      detail += ", at " + Ticks.toInstant(failure.time());
    }
    return new Rejection(
        place.source(),
        place.position(),
        query,
        Rejection.Reason.FAILED,
        detail,
        place.raw(),
        false);
  }
}
