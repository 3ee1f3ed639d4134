package io.millrace.cli;

import io.millrace.cli.lsp.Server;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "lsp", description = "Serves an editor, by the Language Server Protocol.")
final class LspCommand implements Callable<Integer> {
  @Option(names = "--stdio", description = "Uses standard input and output, as is the default.")
  boolean usesStandardStreams;

  @Mixin private ClassPath classPath = new ClassPath();

  @Override
  public Integer call() throws Exception {
    return classPath.around(
        () -> Server.serve(System.in, System.out) ? ExitStatus.DONE : ExitStatus.FAILED);
  }
}
