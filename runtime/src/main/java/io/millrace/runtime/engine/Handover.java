package io.millrace.runtime.engine;

import io.millrace.api.DeploymentException;
import io.millrace.api.Endpoint;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Opens the sinks of a program. A sink of the replaced program that now gets other queries or
 * columns is closed first, and goes on from the checkpoint that was taken for the edit.
 *
 * @param before the outputs of the replaced program, if there is one
 */
record Handover(
    Set<Output> before, Map<Output, List<RunningQuery>> wanted, Checkpoints checkpoints) {
  void openSinks() throws IOException {
    List<Output> closed = new ArrayList<>();
    List<Output> opened = new ArrayList<>();
    try {
      for (Map.Entry<Output, List<RunningQuery>> entry : wanted.entrySet()) {
        Output output = entry.getKey();
        if (!before.contains(output)) {
          closeForerunner(output, closed);
          opened.add(output);
          output.open(
              checkpoints.id(), entry.getValue().stream().allMatch(RunningQuery::isPastItsInput));
        }
      }
    } catch (IOException | RuntimeException e) {
      for (Output output : opened) {
        output.close();
      }
      for (Output output : closed) {
        output.open(checkpoints.id(), output.isCommitted());
      }
      throw e;
    }
  }

  private void closeForerunner(Output output, List<Output> closed) throws IOException {
    Endpoint endpoint = output.request.endpoint();
    for (Output old :
        before.stream().filter(found -> found.identity.equals(output.identity)).toList()) {
      if (checkpoints.hasFolder()) {
        closed.add(old);
        old.close();
      } else if (checkpoints.areTaken()
          || (endpoint.connector().equals("file") && !endpoint.address().equals("-"))) {
        throw new DeploymentException(
            endpoint
                + " would get other queries or columns, which needs a state folder; name another output");
      }
    }
  }
}
