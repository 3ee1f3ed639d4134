package io.millrace.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.api.Endpoint;
import io.millrace.api.MillraceException;
import io.millrace.connector.file.Inference;
import io.millrace.connector.file.Remark;
import io.millrace.grammar.tree.Statement;
import io.millrace.runtime.text.Printable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The streams that {@code --input} names and no statement declares, inferred from their files. */
final class Undeclared {
  private static final int PATIENCE_SECONDS = 2;

  private final Map<String, String> paths;
  private final Map<String, Inference> inferences = new LinkedHashMap<>();
  private final List<Statement> statements;

  /** Refuses a file that can be read in more than one way. */
  Undeclared(Script script, Map<String, String> inputs) throws IOException {
    paths = inputs;
    io.millrace.grammar.Script parsed =
        io.millrace.grammar.Script.parse(inputs.isEmpty() ? "" : script.text());
    statements = parsed.statements();
    for (Map.Entry<String, String> input : inputs.entrySet()) {
      String name = input.getKey();
      if (parsed.errors().isEmpty() && isMentioned(name, script) && !isDeclared(name)) {
        inferences.put(name, infer(Endpoint.file(input.getValue())));
        String doubts = remarks(name, Remark.Kind.DOUBT);
        if (!doubts.isEmpty()) {
          throw new UsageException(
              Printable.escape(name)
                  + " needs a declaration, since its file is ambiguous:\n"
                  + doubts
                  + advice(name));
        }
      }
    }
    inferences.keySet().forEach(name -> System.err.print(remarks(name, Remark.Kind.CHOICE)));
  }

  private static boolean isMentioned(String name, Script script) {
    return Pattern.compile("(?iU)(?<!\\w)" + Pattern.quote(name) + "(?!\\w)")
        .matcher(script.text())
        .find();
  }

  private boolean isDeclared(String name) {
    return all(Statement.CreateInput.class)
        .anyMatch(input -> input.name().text().equalsIgnoreCase(name));
  }

  private <T> Stream<T> all(Class<T> kind) {
    return statements.stream().filter(kind::isInstance).map(kind::cast);
  }

  /** Standard input is kept in a temporary file, from which it can then be read again. */
  static Inference infer(Endpoint file) throws IOException {
    if (!file.address().equals(Wiring.STANDARD)) {
      return infer(file, null);
    }
    Path copy = Files.createTempFile("millrace-input", "");
    copy.toFile().deleteOnExit();
    CompletableFuture<Void> warning =
        CompletableFuture.runAsync(
            () ->
                System.err.println(
                    "warning: inferring columns waits for the end of standard input"),
            CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS));
    try (OutputStream out = Files.newOutputStream(copy)) {
      System.in.transferTo(out);
      warning.cancel(false);
      System.setIn(new FileInputStream(copy.toFile()));
      return infer(new Endpoint("file", copy.toString(), file.options()), "standard input");
    } finally {
      Files.delete(copy);
    }
  }

  private static Inference infer(Endpoint file, @Nullable String alias) {
    try (Dashboard dashboard = new Dashboard(List.of())) {
      return Inference.of(file, alias, dashboard);
    }
  }

  /**
   * The statements to put before the script. A file without times is a table where another input
   * has them, since one query cannot mix the two kinds of time.
   */
  String declarations() {
    boolean anyHasTimes =
        inferences.values().stream().anyMatch(Inference::hasTimes)
            || all(Statement.CreateInput.class).anyMatch(input -> input.timing().timeBy() != null);
    StringBuilder text = new StringBuilder();
    inferences.forEach((name, inference) ->
        text.append(inference.certainDeclaration(name, "-", anyHasTimes && !inference.hasTimes())));
    return text.toString();
  }

  /** Adds what was inferred to a fault that may come of it. */
  MillraceException explained(MillraceException fault) {
    for (String name : inferences.keySet()) {
      fault.addSuppressed(new UsageException(remarks(name, Remark.Kind.TIME) + advice(name)));
    }
    return fault;
  }

  private String remarks(String name, Remark.Kind kind) {
    return requireNonNull(inferences.get(name)).remarks().stream()
        .filter(remark -> remark.kind() == kind)
        .map(remark -> "note: " + Printable.escape(name) + ": " + remark.text() + "\n")
        .collect(joining());
  }

  private String advice(String name) {
    return Printable.escape(
        "note: `cql infer` on %s prints a declaration of %s to edit"
            .formatted(paths.get(name), name));
  }
}
