package io.millrace.cli;

import io.millrace.api.CompileException;
import io.millrace.cli.assist.Assistant;
import io.millrace.cli.shell.Prompt;
import io.millrace.runtime.text.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Each query is a {@code cql run} of its own, so that it behaves just as it will from a file. */
@Command(name = "shell", description = "Runs statements as you type them.")
final class ShellCommand implements Callable<Integer> {
  private static final List<String> COMMANDS = List.of("help", "list", "options", "quit", "run");

  private static final String HELP =
      """
      A statement ends with a semicolon. A declaration is kept, in place of any of its name.
      A query runs until its input ends, or until Ctrl-C. Tab completes, and Ctrl-R searches.
        .list              shows what is declared
        .run NAME          runs a query that is declared
        .options [TEXT]    sets options of cql run, such as --follow --param least=5
        .quit              leaves, as Ctrl-D does
      """;

  @Parameters(arity = "0..1", paramLabel = "FILE.cql", description = "Declarations to start with.")
  private @Nullable Path file;

  @Mixin private ClassPath classPath = new ClassPath();

  private List<String> options = List.of();
  private volatile int status = ExitStatus.DONE;

  @Override
  public Integer call() throws Exception {
    return classPath.around(this::converse);
  }

  /** Statements from a pipe stop at the first that fails, whose status is the shell's. */
  private int converse() throws IOException, InterruptedException {
    Script.of(file, "").check();
    Session session = new Session(file);
    Path history = Path.of(System.getProperty("user.home"), ".cql_history");
    InputStream keyboard = System.in;
    try (Prompt prompt = new Prompt(session::text, COMMANDS, history)) {
      System.setIn(new NoInput());
      if (prompt.isInteractive()) {
        System.out.println("End a statement with ; or type .help");
      }
      for (String entry; (entry = prompt.read()) != null && !entry.strip().equals(".quit"); ) {
        status = ExitStatus.DONE;
        try {
          take(entry.strip(), session, prompt);
        } catch (CompileException | UsageException e) {
          status = Cql.failed(e);
        }
        if (status != ExitStatus.DONE && !prompt.isInteractive()) {
          return status;
        }
      }
      return ExitStatus.DONE;
    } finally {
      System.setIn(keyboard);
    }
  }

  private void take(String entry, Session session, Prompt prompt) throws InterruptedException {
    if (entry.startsWith(".")) {
      command(Prompt.words(entry), session, prompt);
      return;
    }
    for (String statement : Session.statements(entry)) {
      Session.Task task = status == ExitStatus.DONE ? session.take(statement).orElse(null) : null;
      if (task != null) {
        run(task, prompt);
      }
    }
  }

  private void command(List<String> words, Session session, Prompt prompt)
      throws InterruptedException {
    switch (words.get(0)) {
      case ".help" -> System.out.print(HELP);
      case ".list" ->
          new Assistant(session.text())
              .declarations().stream().map(Printable::escape).forEach(System.out::println);
      case ".options" -> options = List.copyOf(words.subList(1, words.size()));
      case ".run" -> {
        if (words.size() != 2) {
          throw new UsageException("write .run and the name of a query");
        }
        run(session.task(words.get(1).replace(";", "")), prompt);
      }
      default ->
          throw new UsageException("there is no " + Printable.escape(words.get(0)) + "; try .help");
    }
  }

  private void run(Session.Task task, Prompt prompt) throws InterruptedException {
    List<String> arguments =
        new ArrayList<>(List.of("run", "--query=" + task.query(), "-e", task.text()));
    arguments.addAll(options);
    if (file != null) {
      arguments.add(file.toAbsolutePath().toString());
    }
    if (prompt.isInteractive()) {
      Screen.assumeTerminal(prompt.height());
    }
    status = ExitStatus.FAILED;
    prompt.runUntilStopped(() -> status = Cql.execute(arguments.toArray(String[]::new)));
  }

  /** A query that read the keyboard would go on taking keys after it was stopped. */
  private static final class NoInput extends InputStream {
    @Override
    public int read() throws IOException {
      throw new IOException("the shell has it; read a file or a named pipe");
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return read();
    }
  }
}
