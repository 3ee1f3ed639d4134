package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.millrace.api.Column;
import io.millrace.api.DeploymentException;
import io.millrace.runtime.program.Disorder;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Checks what a program declares against what an engine has. */
final class Declarations {
  private Declarations() {}

  /** The cells of the existing stream for the declared columns, and for the position. */
  static List<Cell> match(StreamDefinition declared, StreamDefinition existing) {
    if (declared.kind() != existing.kind()) {
      throw mismatch(declared, "it is a " + existing.kind());
    } else if (!timeOf(declared).equalsIgnoreCase(timeOf(existing))) {
      throw mismatch(declared, "it has " + timeOf(existing));
    } else if (declared.lateness() != null
        && !declared.lateness().equals(requireNonNullElse(existing.lateness(), 0L))) {
      throw mismatch(declared, "it has another LATENESS");
    } else if (!fits(declared, existing)) {
      throw mismatch(declared, "it has another PER, IDLE AFTER, MAX AHEAD, MAX JUMP or ON LATE");
    } else if (!keyOf(declared).equals(keyOf(existing))) {
      throw mismatch(declared, "its PRIMARY KEY is " + keyOf(existing));
    }
    Layout layout = existing.layout();
    List<Cell> cells = new ArrayList<>();
    for (Column wanted : declared.layout().columns()) {
      int index = layout.indexOf(wanted.name());
      if (index < 0) {
        throw mismatch(declared, "it has no column " + wanted.name());
      }
      Column found = layout.columns().get(index);
      if (!found.type().equals(wanted.type()) || (found.nullable() && !wanted.nullable())) {
        throw mismatch(declared, "it has " + found + ", not " + wanted);
      }
      cells.add(layout.cell(index));
    }
    return cells;
  }

  /** A program that says nothing about disorder takes the stream as it is. */
  private static boolean fits(StreamDefinition declared, StreamDefinition existing) {
    Disorder wanted = declared.disorder();
    Disorder found = existing.disorder();
    int producer =
        wanted.producerColumn() < 0
            ? -1
            : existing.layout().indexOf(declared.columns().get(wanted.producerColumn()).name());
    return wanted.equals(Disorder.DEFAULT)
        || found.equals(
            new Disorder(
                producer,
                wanted.idleAfter(),
                wanted.maxAhead(),
                wanted.maxJump(),
                wanted.onLate()));
  }

  private static String timeOf(StreamDefinition stream) {
    if (stream.timing() == StreamDefinition.Timing.EVENT) {
      String column = stream.columns().get(stream.timeColumn()).name();
      return "TIME BY " + requireNonNullElse(stream.timeExpression(), column);
    }
    return stream.isTimeless() ? "no time" : "processing time";
  }

  private static Set<String> keyOf(StreamDefinition stream) {
    return stream.fields().stream()
        .filter(StreamDefinition.ColumnDefinition::isKey)
        .map(field -> field.column().name().toLowerCase(Locale.ROOT))
        .collect(toSet());
  }

  private static DeploymentException mismatch(StreamDefinition declared, String difference) {
    return new DeploymentException(
        declared.name() + " exists already, and is not as the program declares it: " + difference);
  }
}
