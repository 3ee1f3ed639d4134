package io.millrace.runtime.engine;

import io.millrace.runtime.program.Disorder;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.Ticks;

/**
 * Says when each row of a sorted source takes its turn. As a rule that is at its own time, so that
 * none is late. But where a LATENESS is declared, a row that is late within its own part comes
 * straight after the row that made it so, and the stream finds it late too.
 */
final class Turns {
  private final long lateness;
  private final Cell position;
  private int part;
  private long greatest = Ticks.DAWN;

  Turns(Channel channel) {
    Disorder disorder = channel.definition.disorder();
    Long declared = channel.definition.lateness();
    boolean goesByGreatest = disorder.producerColumn() < 0 && disorder.maxJump() == 0;
    lateness = declared != null && goesByGreatest ? declared : Ticks.NEVER;
    position = channel.intake.cell(channel.intake.cells().size() - 1);
  }

  long of(long time, Rows rows, int slot) {
    if (lateness == Ticks.NEVER) {
      return time;
    }
    int rowsPart = Parts.partOf(position.word(rows, slot));
    greatest = rowsPart == part ? Math.max(greatest, time) : time;
    part = rowsPart;
    return time < Ticks.minus(greatest, lateness) ? greatest : time;
  }
}
