package io.millrace.cli.shell;

import io.millrace.cli.assist.Assistant;
import io.millrace.cli.assist.Suggestion;
import io.millrace.runtime.text.Printable;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.jline.reader.Candidate;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** The terminal of a shell: editing, history, completion and Ctrl-C. */
public final class Prompt implements Closeable {
  /** A thread that is opening a pipe cannot be interrupted, and is left behind after this long. */
  private static final long STOP_MILLIS = 2_000;

  private final Terminal terminal;
  private final LineReader reader;
  private final Supplier<String> declarations;
  private final List<String> commands;

  /**
   * Takes what gives the statements that completion is to know, and the commands without their
   * dots.
   */
  public Prompt(Supplier<String> declarations, List<String> commands, Path history)
      throws IOException {
    this.declarations = declarations;
    this.commands = commands;
    terminal = TerminalBuilder.builder().system(true).dumb(true).build();
    reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(Entry::parse)
            .highlighter(new Colours())
            .completer((_, line, candidates) -> complete(line, candidates))
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            .option(LineReader.Option.HISTORY_IGNORE_SPACE, false)
            .option(LineReader.Option.HISTORY_REDUCE_BLANKS, false)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, isInteractive() ? "  -> " : "")
            .variable(LineReader.HISTORY_FILE, isInteractive() ? history : null)
            .build();
  }

  /** Splits a command as a Unix shell would. */
  public static List<String> words(String command) {
    return new DefaultParser().parse(command, 0).words();
  }

  public boolean isInteractive() {
    return !terminal.getType().startsWith(Terminal.TYPE_DUMB);
  }

  public int height() {
    return terminal.getSize().getRows();
  }

  private void complete(ParsedLine typed, List<Candidate> candidates) {
    String line = typed.line();
    if (Entry.isCommand(line) && !line.contains(" ")) {
      commands.forEach(command -> candidates.add(new Candidate(command)));
      return;
    }
    String before = declarations.get() + "\n;" + line.substring(0, typed.cursor());
    Assistant assistant = new Assistant(before + line.substring(typed.cursor()));
    for (Suggestion found :
        assistant.complete(before.codePointCount(0, before.length())).suggestions()) {
      String text = Printable.escape(found.text());
      String detail = found.detail().isEmpty() ? null : Printable.escape(found.detail());
      candidates.add(new Candidate(text, text, null, detail, null, null, false, candidates.size()));
    }
  }

  /** The next command or statements; empty after Ctrl-C, and null at the end of input. */
  public @Nullable String read() {
    try {
      return reader.readLine(isInteractive() ? "cql> " : "");
    } catch (UserInterruptException e) {
      return "";
    } catch (EndOfFileException e) {
      String rest = e.getPartialLine();
      return isInteractive() || rest == null || rest.isBlank() ? null : rest;
    }
  }

  /**
   * Runs the work on a thread of its own, which Ctrl-C interrupts. Keys are not shown meanwhile.
   */
  public void runUntilStopped(Runnable work) throws InterruptedException {
    CountDownLatch isOver = new CountDownLatch(1);
    Thread worker =
        new Thread(
            () -> {
              try {
                work.run();
              } finally {
                isOver.countDown();
              }
            },
            "cql-query");
    worker.setDaemon(true);
    Terminal.SignalHandler before =
        terminal.handle(Terminal.Signal.INT, signal -> isOver.countDown());
    boolean echoes = terminal.echo(false);
    try {
      worker.start();
      isOver.await();
      worker.interrupt();
      worker.join(STOP_MILLIS);
    } finally {
      terminal.echo(echoes);
      terminal.handle(Terminal.Signal.INT, before);
    }
  }

  @Override
  public void close() throws IOException {
    terminal.close();
  }
}
