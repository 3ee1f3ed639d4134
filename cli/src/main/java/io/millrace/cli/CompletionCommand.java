package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Prints a script that completes commands and options in bash and zsh.",
    footerHeading = "%nExample:%n",
    footer = "  source <(cql completion)")
final class CompletionCommand implements Runnable {
  @Spec private @Nullable CommandSpec command;

  @Override
  public void run() {
    System.out.print(AutoComplete.bash("cql", requireNonNull(command).root().commandLine()));
  }
}
