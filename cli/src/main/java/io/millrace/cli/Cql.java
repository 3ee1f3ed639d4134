package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.api.CompileException;
import io.millrace.api.DeploymentException;
import io.millrace.api.ListenerException;
import io.millrace.api.MillraceException;
import io.millrace.runtime.text.Printable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point, and the one place where a fault becomes a message and an exit status. */
@Command(
    name = "cql",
    description = "Compiles and runs continuous queries.",
    mixinStandardHelpOptions = true,
    versionProvider = Cql.Version.class,
    scope = ScopeType.INHERIT,
    footerHeading = "%nExamples:%n",
    footer = {
      "  cql run --input t=trades.csv -e 'SELECT COUNT(*) FROM t [TUMBLE 1 HOUR]'",
      "  cql infer trades.csv > means.cql",
      "  cql check means.cql",
      "  cql explain means.cql",
      "  cql compile means.cql -o means.jar"
    },
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:done",
      "1:the run failed, or a test did",
      "2:the command line or the query is wrong; nothing ran",
      "3:done, but rows were rejected"
    })
public final class Cql {
  private static final List<Class<?>> COMMANDS =
      List.of(
          RunCommand.class,
          InferCommand.class,
          CompileCommand.class,
          CheckCommand.class,
          TestCommand.class,
          ShellCommand.class,
          LspCommand.class,
          ServeCommand.class,
          ExplainCommand.class,
          CompletionCommand.class);

  private Cql() {}

  /** Runs a command, and exits with its status. */
  public static void main(String[] arguments) {
    // Otherwise picocli looks for Groovy, which opens every jar of the class path.
    System.setProperty("picocli.disable.closures", "true");
    // Drivers log whole URLs, passwords included. A class that sets nothing up leaves no handler.
    System.setProperty("java.util.logging.config.class", Object.class.getName());
    System.setOut(new StandardOutput(new FileOutputStream(FileDescriptor.out)));
    System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
    System.exit(execute(arguments));
  }

  static int execute(String... arguments) {
    CommandLine command =
        commandLine(arguments)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .setParameterExceptionHandler((fault, given) -> misused(fault))
            .setExecutionExceptionHandler((fault, at, parsed) -> failedWithAdvice(fault));
    if (arguments.length == 0) {
      command.usage(System.err);
      return ExitStatus.WRONG;
    }
    try {
      int status = command.execute(arguments);
      boolean isLost = System.out.checkError() && !StandardOutput.isClosedPipe();
      return isLost && status != ExitStatus.FAILED
          ? say("cannot write standard output: it is closed or full", ExitStatus.FAILED)
          : status;
    } catch (Error e) {
      return failed(e);
    }
  }

  /** Reading a command's annotations takes time, and a run has no use for the other commands. */
  private static CommandLine commandLine(String... arguments) {
    CommandLine line = new CommandLine(new Cql());
    boolean isRun = arguments.length > 0 && arguments[0].equals("run");
    (isRun ? List.of(RunCommand.class) : COMMANDS).forEach(line::addSubcommand);
    return line;
  }

  private static int misused(ParameterException fault) {
    say(Printable.escape(String.valueOf(fault.getMessage())), ExitStatus.WRONG);
    UnmatchedArgumentException.printSuggestions(fault, System.err);
    System.err.println(
        "See " + fault.getCommandLine().getCommandSpec().qualifiedName() + " --help");
    return ExitStatus.WRONG;
  }

  private static int failedWithAdvice(Throwable fault) {
    int status = failed(fault);
    Stream.of(fault.getSuppressed())
        .filter(UsageException.class::isInstance)
        .forEach(advice -> System.err.println(advice.getMessage()));
    return status;
  }

  static int failed(Throwable fault) {
    String message = String.valueOf(fault.getMessage());
    if (fault instanceof CompileException) {
      System.err.println(message);
      return ExitStatus.WRONG;
    } else if (fault instanceof UsageException
        || fault instanceof DeploymentException
        || fault instanceof InvalidPathException) {
      return say(message, ExitStatus.WRONG);
    } else if ((fault instanceof ListenerException || fault instanceof UncheckedIOException)
        && fault.getCause() != null) {
      return failed(fault.getCause());
    } else if (fault instanceof MillraceException || fault instanceof IOException) {
      return say(message, ExitStatus.FAILED);
    } else if (fault instanceof OutOfMemoryError) {
      return say("out of memory; allow more, as in CQL_JAVA_OPTS=-Xmx8g", ExitStatus.FAILED);
    }
    String place = Stream.of(fault.getStackTrace()).map(at -> " in " + at).findFirst().orElse("");
    String summary = fault.toString().lines().findFirst().orElse("");
    return say("internal error, please report it: " + summary + place, ExitStatus.FAILED);
  }

  private static int say(String message, int status) {
    System.err.println("cql: " + message);
    return status;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Millrace " + Cql.class.getPackage().getImplementationVersion()};
    }
  }

  static void warn(String warning) {
    System.err.println("warning: " + Printable.escape(warning));
  }
}
