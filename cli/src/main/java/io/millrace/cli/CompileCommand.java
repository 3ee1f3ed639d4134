package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Program;
import io.millrace.connector.file.FileFaults;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "compile", description = "Writes a jar that runs without the compiler.")
final class CompileCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE.cql", description = "The statements.")
  private @Nullable Path file;

  @Option(names = "-o", required = true, paramLabel = "OUT.jar", description = "The jar to write.")
  private @Nullable Path jar;

  /** What runs the jar. */
  enum Target {
    ENGINE,
    FLINK
  }

  @Option(
      names = "--target",
      paramLabel = "engine|flink",
      description = "With flink, the jar is a job for `flink run`.")
  private Target target = Target.ENGINE;

  @Mixin private ClassPath classPath = new ClassPath();

  @Override
  public Integer call() throws Exception {
    return classPath.around(() -> compile(requireNonNull(jar)));
  }

  private int compile(Path jar) throws IOException {
    if (!Script.isJar(jar)) {
      throw new UsageException("the name after -o must end in .jar");
    }
    Program program = Script.of(file, null).compile();
    try {
      if (target == Target.FLINK) {
        FlinkJar.write(program, classPath.paths(), jar);
      } else {
        program.writeJar(jar);
      }
    } catch (IOException e) {
      throw new IOException(FileFaults.cannot("write", FileFaults.name(jar), e), e);
    }
    return ExitStatus.DONE;
  }
}
