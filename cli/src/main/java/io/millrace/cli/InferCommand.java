package io.millrace.cli;

import io.millrace.api.Endpoint;
import io.millrace.connector.file.Inference;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "infer",
    description = "Reads a data file to its end, and prints a CREATE STREAM for it.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  cql infer trades.csv > trades.cql",
      "  cql infer 'logs/*.jsonl.gz' --name logs",
      "  cql infer export.txt --with encoding=Shift_JIS --with nulls=-999"
    })
final class InferCommand implements Callable<Integer> {
  @Parameters(paramLabel = "DATAFILE", description = "A file or a glob; - is standard input.")
  private String file = "";

  @Option(names = "--name", paramLabel = "NAME", description = "The default is the file's name.")
  private @Nullable String name;

  @Option(
      names = "--with",
      paramLabel = "OPTION=VALUE",
      description = "An option of the file that is known, and so is not inferred.")
  private Map<String, String> options = new HashMap<>();

  @Override
  public Integer call() throws IOException {
    Inference inference = Undeclared.infer(new Endpoint("file", file, options));
    System.out.print(
        inference.declaration(name == null ? stem() : name, file, InferCommand::isReserved));
    System.err.println(Counts.of(inference.rows(), "row") + " read");
    return ExitStatus.DONE;
  }

  private String stem() {
    String stem =
        String.valueOf(Path.of(file).getFileName())
            .replaceFirst("\\..*", "")
            .replaceAll("[^\\p{L}\\d]+", "_")
            .replaceAll("^[_\\d]+|_$", "");
    return stem.isEmpty() || isReserved(stem) ? "data" : stem;
  }

  static boolean isReserved(String word) {
    return !io.millrace.grammar.Script.parse("CREATE TABLE t (" + word + " INT)")
        .errors()
        .isEmpty();
  }
}
