package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.CompileException;
import io.millrace.api.Deployment;
import io.millrace.api.DeploymentException;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.MillraceException;
import io.millrace.api.Program;
import io.millrace.api.Type;
import io.millrace.connector.file.FileFaults;
import io.millrace.runtime.engine.Cluster;
import io.millrace.runtime.engine.LocalEngine;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.Declaration;
import io.millrace.runtime.text.Printable;
import io.millrace.runtime.text.Texts;
import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = "Runs queries over their inputs.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  cql run --input t=trades.csv -e 'SELECT COUNT(*) FROM t [TUMBLE 1 HOUR]'",
      "  cql run means.cql --input 'trades=2024/*.csv.gz' --output means=means.csv",
      "  cql run means.cql --output 'means=out/{symbol}.csv'",
      "  cql run alerts.cql --follow --state alerts.state"
    })
final class RunCommand implements Callable<Integer> {
  @Parameters(arity = "0..1", paramLabel = "FILE", description = "A .cql file, or a compiled .jar.")
  private @Nullable Path file;

  @Option(names = "-e", paramLabel = "TEXT", description = "Statements, after those of the file.")
  private @Nullable String inline;

  @Mixin private Wiring wiring = new Wiring();

  @Option(
      names = "--drain",
      description = "Lets time run on after the last row, until nothing is left to change.")
  private boolean drains;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Lets time run on after the last row, up to and including this time.")
  private @Nullable String until;

  @Option(names = "--strict", description = "Fails at the first rejected row.")
  private boolean isStrict;

  @Option(
      names = "--rejects",
      paramLabel = "PATH",
      description = "Writes every rejected row to this file, as JSON Lines.")
  private @Nullable Path rejects;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      description =
          "Runs each query that has a key as N shards, on N threads. See explain --stage parallel.")
  private int parallelism = 1;

  @Mixin private Keeping keeping = new Keeping();

  @Mixin private ClassPath classPath = new ClassPath();

  @Override
  public Integer call() throws Exception {
    return classPath.around(this::run);
  }

  private int run() throws IOException {
    if (parallelism < 1 || parallelism > EngineOptions.MAX_PARALLELISM) {
      throw new UsageException(
          "--parallelism needs a number from 1 to %d, not %d"
              .formatted(EngineOptions.MAX_PARALLELISM, parallelism));
    }
    if (Script.isJar(file)) {
      return run((CompiledProgram) load(requireNonNull(file)));
    }
    Script script = Script.of(file, inline);
    Undeclared undeclared = new Undeclared(script, wiring.inputs());
    try {
      return run((CompiledProgram) script.compileAfter(undeclared.declarations()));
    } catch (CompileException | DeploymentException e) {
      throw undeclared.explained(e);
    }
  }

  private int run(CompiledProgram program) throws IOException {
    Instant last = until(program);
    Path directory = file == null ? Path.of("") : file.resolveSibling("");
    Bindings bindings = wiring.bindings(program, directory);
    List<String> shown =
        wiring.showsRelations() ? RelationView.namesIn(program, bindings) : List.of();
    wiring.bindTheRest(program, bindings, shown);
    Job job = new Job(program, bindings, directory);
    job.checkFiles(file, rejects, keeping.folder());
    if (rejects != null && rejects.toString().equals(Wiring.STANDARD)) {
      throw new UsageException("--rejects needs a file, such as /dev/stderr");
    }
    try (Interruption interruption = new Interruption(keeping.folder() != null);
        Rejections rejections = new Rejections(isStrict);
        Engine engine = Millrace.newEngine(options(rejections, bindings))) {
      Cluster.named().ifPresent(((LocalEngine) engine).backstage()::delegateTo);
      keeping.announce(engine, program, bindings);
      if (rejects != null) {
        keeping.open(rejects, engine, rejections);
      }
      Deployment deployment = engine.deploy(program, bindings);
      job.checkInputs();
      boolean isLive = wiring.follows() || deployment.isLive();
      rejections.setLive(isLive);
      keeping.warnIfFinished(deployment);
      if (parallelism > 1) {
        ((LocalEngine) engine)
            .backstage()
            .queriesOnOneThread(deployment)
            .forEach(RunCommand::warnOfOneThread);
      }
      boolean isStopped =
          !runToEnd(deployment, RelationView.of(shown, program, deployment), last, interruption);
      if (!isStopped || isLive) {
        rejections.finish();
        Counts.of(deployment.account()).forEach(System.err::println);
      }
      if (isStopped && keeping.folder() != null) {
        System.err.println("stopped; run the same command to go on");
      }
      return interruption.hasCome()
          ? ExitStatus.STOPPED
          : deployment.account().rejected() == 0 ? ExitStatus.DONE : ExitStatus.REJECTED;
    } catch (UncheckedIOException | MillraceException e) {
      if (!StandardOutput.isClosedPipe()) {
        throw e;
      } else if (!wiring.follows() && (rejects != null || job.writesFiles())) {
        throw new IOException("standard output was closed, so the files were not written", e);
      }
      return ExitStatus.DONE;
    }
  }

  private static void warnOfOneThread(String reason, List<String> queries) {
    String subject =
        queries.size() == 1
            ? "query %s runs".formatted(queries.getFirst())
            : "query %s and %s run"
                .formatted(queries.getFirst(), Counts.of(queries.size() - 1, "other"));
    Cql.warn(subject + " on one thread, since " + reason);
  }

  /** False if a signal has stopped it. With state, a checkpoint that then fails is no mere stop. */
  private boolean runToEnd(
      Deployment deployment,
      List<RelationView> views,
      @Nullable Instant last,
      Interruption interruption) {
    try (Dashboard dashboard = new Dashboard(views)) {
      deployment.onProgress(dashboard);
      if (last != null) {
        deployment.runUntil(last);
      } else {
        deployment.run(drains ? Ending.DRAIN : Ending.AT_LAST_ROW);
      }
      return true;
    } catch (UncheckedIOException e) {
      if (!interruption.hasCome()
          || (keeping.folder() != null && !(e.getCause() instanceof InterruptedIOException))) {
        throw e;
      }
      return false;
    }
  }

  private Program load(Path jar) {
    if (inline != null) {
      throw new UsageException("-e cannot add to a compiled jar; name the .cql file");
    }
    try {
      return Millrace.load(jar);
    } catch (IOException e) {
      throw new UsageException(FileFaults.cannot("read", FileFaults.name(jar), e));
    }
  }

  /** A time without a zone is in the script's. */
  private @Nullable Instant until(CompiledProgram program) {
    if (wiring.follows() && (drains || until != null)) {
      throw new UsageException(
          "--until and --drain apply at the end of input, which --follow never reaches");
    } else if (until == null) {
      return null;
    } else if (drains) {
      throw new UsageException("--until and --drain both say how far time runs; choose one");
    }
    List<Declaration> statements = program.manifest().declarations();
    String zone = statements.isEmpty() ? "UTC" : statements.getLast().zone();
    try {
      return Ticks.toInstant(
          (Long) requireNonNull(Texts.parse(Type.TIMESTAMP, until, ZoneId.of(zone))));
    } catch (ValueException e) {
      throw new UsageException(
          "--until needs a time such as 2024-03-01T09:00:00Z, not " + Printable.quote(until));
    }
  }

  private EngineOptions options(Rejections rejections, Bindings bindings) {
    EngineOptions options =
        new EngineOptions()
            .threadConfined()
            .parallelism(parallelism)
            .onRejection(rejections)
            .onWarning(Cql::warn);
    keeping.applyTo(options, bindings);
    return options;
  }
}
