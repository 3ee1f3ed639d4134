package io.millrace.server;

import io.millrace.api.DeploymentException;
import io.millrace.connector.file.FileFaults;
import io.millrace.connector.file.ScriptFile;
import io.millrace.server.application.Application;
import io.millrace.server.application.Definition;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The operator's files, as the applications that a server starts with. */
final class OwnFiles {
  private OwnFiles() {}

  static List<Definition> read(Settings settings) {
    List<Definition> all = new ArrayList<>();
    for (Path file : settings.files) {
      String name =
          file.getFileName()
              .toString()
              .replaceFirst("\\.cql$", "")
              .replaceAll("^\\W|[^\\w.-]", "_");
      if (all.stream().anyMatch(other -> other.name().equalsIgnoreCase(name))) {
        throw new DeploymentException(
            "two files would both be the application "
                + name
                + "; rename "
                + FileFaults.name(file));
      }
      String directory = file.toAbsolutePath().resolveSibling("").toString();
      try {
        all.add(
            new Definition(name, ScriptFile.read(file), settings.parameters, directory, true, 1));
      } catch (IOException e) {
        throw new DeploymentException(String.valueOf(e.getMessage()));
      }
    }
    return all;
  }

  /** Each file takes the parameters that it has, so only here can a misspelt one be found. */
  static void requireParametersUsed(Settings settings, List<Application> applications) {
    Set<String> known = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    applications.forEach(each -> known.addAll(each.program().parameters()));
    for (String name : settings.parameters.keySet()) {
      if (!known.contains(name)) {
        throw new DeploymentException("no file has a parameter named " + name);
      }
    }
  }
}
