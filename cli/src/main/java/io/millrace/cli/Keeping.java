package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.api.Bindings;
import io.millrace.api.Deployment;
import io.millrace.api.Endpoint;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Program;
import io.millrace.api.StateChange;
import io.millrace.api.StreamStatus;
import io.millrace.api.Type;
import io.millrace.connector.file.FileFaults;
import io.millrace.connector.file.OutputFile;
import io.millrace.runtime.checkpoint.Address;
import io.millrace.runtime.checkpoint.Fingerprint;
import io.millrace.runtime.text.Printable;
import io.millrace.runtime.text.Texts;
import io.millrace.runtime.value.ValueException;
import io.millrace.spi.Recovery;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that let a run or a server outlive a crash or an edit. */
final class Keeping {
  @Option(
      names = "--state",
      paramLabel = "DIR",
      description = "Keeps checkpoints in this folder, and goes on from the newest.")
  private @Nullable Path folder;

  @Option(
      names = "--checkpoint-every",
      paramLabel = "DURATION",
      description = "The time between checkpoints, such as 500ms or 1m. The default is 10s.")
  private @Nullable String every;

  @Option(
      names = "--reset",
      paramLabel = "NAME",
      description = "Lets this query or stream start again, if its saved state does not fit it.")
  private List<String> resets = List.of();

  @Nullable Path folder() {
    return folder;
  }

  void applyTo(EngineOptions options, Bindings bindings) {
    if (folder == null && (every != null || !resets.isEmpty())) {
      throw new UsageException(
          (every != null ? "--checkpoint-every" : "--reset") + " needs --state DIR");
    }
    resets.forEach(bindings::reset);
    if (folder != null) {
      options.stateFolder(folder);
    }
    if (every != null) {
      options.checkpointEvery(interval(every));
    }
  }

  private static Duration interval(String text) {
    try {
      long nanos = (Long) requireNonNull(Texts.parse(Type.INTERVAL, text, ZoneOffset.UTC));
      if (nanos > 0) {
        return Duration.ofNanos(nanos);
      }
    } catch (ValueException e) {
      // The message below says more.
    }
    throw new UsageException(
        "--checkpoint-every needs a duration such as 10s, not " + Printable.quote(text));
  }

  /**
   * Refuses an edit that would lose state, in the words of the command line, or says what it does.
   */
  void announce(Engine engine, Program program, Bindings bindings) {
    List<StateChange> changes = folder == null ? List.of() : engine.preview(program, bindings);
    List<String> refusals =
        changes.stream()
            .filter(change -> change.kind() == StateChange.Kind.REFUSED)
            .map(change ->
                "the state of %s cannot be kept: %s; to give it up, add --reset %1$s"
                    .formatted(change.name(), change.detail()))
            .map(Printable::escape)
            .toList();
    if (!refusals.isEmpty()) {
      throw new UsageException(String.join("\n", refusals));
    } else if (folder != null
        && changes.stream().anyMatch(change -> change.kind() != StateChange.Kind.NEW)) {
      System.err.println("going on from the checkpoint in " + FileFaults.name(folder));
      changes.stream()
          .filter(change ->
              change.kind() != StateChange.Kind.DROPPED
                  && (change.kind() != StateChange.Kind.KEPT || !change.detail().isEmpty()))
          .forEach(change -> System.err.println(Printable.escape(change.toString())));
    }
  }

  void warnIfFinished(Deployment deployment) {
    if (folder != null && deployment.status().streams().stream().allMatch(StreamStatus::hasEnded)) {
      System.err.println(
          "that run has finished, so nothing is read; remove "
              + FileFaults.name(folder)
              + " to start again");
    }
  }

  /** Opens the file of rejected rows, as part of each checkpoint if there are any. */
  void open(Path rejects, Engine engine, Rejections rejections) throws IOException {
    if (folder == null) {
      rejections.writeTo(OutputFile.open(rejects));
      return;
    }
    String name =
        nameOf(Address.of(Endpoint.file(rejects.toString()), Path.of(""), folder), engine);
    rejections.writeTo(
        OutputFile.open(rejects, new Recovery(name, engine.attachment(name).orElse(null))));
    engine.attach(name, rejections::save);
  }

  /** A file keeps the name that it got first, which either of its paths leads to. */
  private static String nameOf(Address file, Engine engine) {
    List<String> paths = List.of("rejects at " + file.path(), "rejects at " + file.whole());
    String name =
        paths.stream()
            .flatMap(path -> engine.attachment(path).stream())
            .map(saved -> new String(saved, UTF_8))
            .findFirst()
            .orElse("rejects-" + HexFormat.of().toHexDigits(Fingerprint.of(file.path()).hash()));
    paths.forEach(path -> engine.attach(path, () -> name.getBytes(UTF_8)));
    return name;
  }
}
