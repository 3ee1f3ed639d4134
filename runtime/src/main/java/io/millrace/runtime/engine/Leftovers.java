package io.millrace.runtime.engine;

import io.millrace.api.DeploymentException;
import io.millrace.api.Endpoint;
import io.millrace.runtime.checkpoint.Address;
import io.millrace.runtime.checkpoint.Section;
import io.millrace.spi.Connector;
import io.millrace.spi.Recovery;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Lets go of the saved state that no deployment has taken.
 *
 * @param home what the paths of files are counted from
 * @param state the id of the engine's checkpoints
 */
record Leftovers(Path home, String state, Reporter reporter) {
  void drop(Section section) {
    String path = Address.pathIn(section);
    if (section.label().kind().equals(QueryState.KIND)) {
      reporter.warn(
          "query " + section.label().name() + " is no longer deployed, so its state is dropped");
    } else if (section.label().kind().equals(Output.KIND) && path != null) {
      conclude(section, home.resolve(path).normalize());
    }
  }

  /** The rows that a file has had may still be hidden, or be in the checkpoint alone. */
  private void conclude(Section output, Path file) {
    Endpoint endpoint = Endpoint.file(file.toString());
    try {
      Recovery recovery = Output.unfinished(output, state);
      if (recovery != null) {
        Connector.of(endpoint).conclude(endpoint, recovery);
        reporter.warn(file + " is no longer written, so it ends with the rows that it had");
      }
    } catch (IOException | DeploymentException e) {
      reporter.warn(file + " is no longer written, and cannot be completed: " + e.getMessage());
    }
  }
}
