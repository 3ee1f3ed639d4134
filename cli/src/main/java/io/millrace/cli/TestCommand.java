package io.millrace.cli;

import io.millrace.connector.file.OutputFile;
import io.millrace.testing.ScriptCase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "test",
    description = "Runs .cqltest scripts on a virtual clock.",
    footerHeading = "%nExamples:%n",
    footer = {"  cql test cql-examples", "  cql test alarms.cqltest --junit report.xml"})
final class TestCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "Scripts, or directories to search for them.")
  private List<Path> paths = List.of();

  @Option(names = "--junit", paramLabel = "FILE", description = "Writes a report as JUnit XML.")
  private @Nullable Path junit;

  @Mixin private ClassPath classPath = new ClassPath();

  @Override
  public Integer call() throws Exception {
    return classPath.around(this::test);
  }

  private int test() throws IOException {
    List<ScriptCase> cases = cases();
    if (junit != null && junit.toString().matches(".*\\.cql(test)?")) {
      throw new UsageException("--junit names the report to write, such as report.xml");
    }
    try (OutputFile report = junit == null ? null : OutputFile.open(junit)) {
      List<JUnitReport.Verdict> verdicts = cases.stream().map(TestCommand::run).toList();
      if (report != null) {
        JUnitReport.write(verdicts, report.bytes());
        report.commit();
      }
      long failed = verdicts.stream().filter(JUnitReport.Verdict::hasFailed).count();
      System.out.println(
          Counts.of(cases.size(), "case")
              + ": "
              + (cases.size() - failed)
              + " passed, "
              + failed
              + " failed");
      return failed == 0 ? ExitStatus.DONE : ExitStatus.FAILED;
    }
  }

  private List<ScriptCase> cases() {
    List<ScriptCase> cases = new ArrayList<>();
    try {
      for (Path path : paths) {
        cases.addAll(ScriptCase.read(path));
      }
    } catch (IOException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
    return cases;
  }

  private static JUnitReport.Verdict run(ScriptCase test) {
    long start = System.nanoTime();
    String failure = null;
    try {
      test.run();
    } catch (AssertionError e) {
      failure = e.getMessage();
      System.out.println("FAILED " + failure + "\n");
    }
    return new JUnitReport.Verdict(test, System.nanoTime() - start, failure);
  }
}
