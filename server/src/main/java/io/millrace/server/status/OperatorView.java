package io.millrace.server.status;

import static io.millrace.server.status.StreamView.seconds;

import io.millrace.api.OperatorStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An {@link OperatorStatus} as the API gives it. */
record OperatorView(
    int id,
    String description,
    @Nullable String stateBound,
    long rowsIn,
    long rowsOut,
    long failures,
    long stateBytes,
    @Nullable Double watermarkLagSeconds,
    @Nullable Double latencySeconds,
    @Nullable String due,
    List<OperatorView> inputs) {
  static OperatorView of(OperatorStatus operator) {
    return new OperatorView(
        operator.id(),
        operator.description(),
        operator.stateBound(),
        operator.rowsIn(),
        operator.rowsOut(),
        operator.failures(),
        operator.stateBytes(),
        seconds(operator.watermarkLag()),
        seconds(operator.latency()),
        operator.due(),
        operator.inputs().stream().map(OperatorView::of).toList());
  }
}
