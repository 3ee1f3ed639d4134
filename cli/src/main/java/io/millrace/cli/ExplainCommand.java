package io.millrace.cli;

import io.millrace.compiler.Explanation;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "explain", description = "Shows each query's plan, and what bounds its state.")
final class ExplainCommand implements Callable<Integer> {
  @Parameters(arity = "0..1", paramLabel = "FILE.cql", description = "The statements.")
  private @Nullable Path file;

  @Option(names = "-e", paramLabel = "TEXT", description = "Statements, after those of the file.")
  private @Nullable String inline;

  @Option(
      names = "--stage",
      paramLabel = "logical|physical|parallel|bytecode",
      description = "The default is physical.")
  private Explanation.Stage stage = Explanation.Stage.PHYSICAL;

  @Option(names = "--format", paramLabel = "text|json|dot", description = "The default is text.")
  private Explanation.Format format = Explanation.Format.TEXT;

  @Mixin private ClassPath classPath = new ClassPath();

  @Override
  public Integer call() throws Exception {
    return classPath.around(this::explain);
  }

  private int explain() {
    Script script = Script.of(file, inline);
    String plan =
        script.placingErrors(() -> Explanation.of(script.text(), script.name(), stage, format));
    System.out.println(plan.stripTrailing());
    return ExitStatus.DONE;
  }
}
