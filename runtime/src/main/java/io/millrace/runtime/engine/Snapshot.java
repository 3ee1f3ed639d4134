package io.millrace.runtime.engine;

import io.millrace.api.Attachment;
import io.millrace.api.DeploymentException;
import io.millrace.runtime.checkpoint.Disk;
import io.millrace.runtime.checkpoint.Frame;
import io.millrace.runtime.checkpoint.Label;
import io.millrace.runtime.checkpoint.Section;
import io.millrace.runtime.checkpoint.StateFolder;
import io.millrace.runtime.checkpoint.StateInput;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The state of a whole engine, as it is between two calls. All of it is used inside the gate. */
final class Snapshot {
  private static final String ENGINE = "engine";
  private static final String ATTACHMENT = "attachment";

  final Map<String, Attachment> attachments = new LinkedHashMap<>();

  /** What the paths of files are counted from. */
  final Path home;

  private final Catalog catalog;
  private final Services services;
  private final Map<String, byte[]> restoredAttachments = new LinkedHashMap<>();
  private SavedState saved = new SavedState(List.of());

  /** Tells this state from all others; 0 until it is needed. */
  private long id;

  /** Stores sections for good. */
  interface Store {
    void store(List<Section> sections) throws IOException;
  }

  Snapshot(Catalog catalog, Services services, Path home) {
    this.home = home;
    this.catalog = catalog;
    this.services = services;
  }

  String id() {
    return HexFormat.of().toHexDigits(number());
  }

  private long number() {
    id = id == 0 ? StateFolder.newId() : id;
    return id;
  }

  /** Takes the id for a state that has no checkpoint yet. */
  void restore(List<Section> sections, long firstId) throws IOException {
    id = firstId;
    List<Section> rest = new ArrayList<>();
    for (Section section : sections) {
      if (section.label().kind().equals(ENGINE)) {
        StateInput in = section.head().open();
        id = in.readLong();
        services.clock().restore(in.readLong());
      } else if (section.label().kind().equals(ATTACHMENT)) {
        restoredAttachments.put(section.label().name(), section.head().open().readAllBytes());
      } else {
        rest.add(section);
      }
    }
    saved = new SavedState(rest);
  }

  /** Takes the labels alone, from a folder that may be in use. */
  void restoreOutline(Path folder) {
    try {
      saved = new SavedState(StateFolder.outline(folder, services.reporter()::warn));
    } catch (IOException e) {
      throw new DeploymentException("cannot read the state in " + folder + ": " + Disk.cause(e));
    }
  }

  /** Locks a folder and takes its newest checkpoint, or else throws DeploymentException. */
  StateFolder restore(Path path) {
    try {
      StateFolder folder = new StateFolder(path);
      try {
        restore(folder.restore(services.reporter()::warn), folder.id());
        return folder;
      } catch (IOException e) {
        folder.close();
        throw e;
      }
    } catch (IOException e) {
      throw new DeploymentException("cannot keep state in " + path + ": " + Disk.cause(e));
    }
  }

  Optional<byte[]> restored(String attachment) {
    return Optional.ofNullable(restoredAttachments.get(attachment)).map(byte[]::clone);
  }

  /** State that nothing has taken is good only for as long as it has missed no row. */
  SavedState saved() {
    if (!saved.isEmpty()
        && catalog.channels().stream().anyMatch(channel -> channel.ledger.hasNews())) {
      saved.all().forEach(new Leftovers(home, id(), services.reporter())::drop);
      saved = new SavedState(List.of());
    }
    return saved;
  }

  /** Why a checkpoint would lose rows; null if it would not. */
  @Nullable String flaw() {
    return catalog.deployments().stream()
        .map(deployment -> deployment.edition().flaw())
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** A number that changes whenever the state does. */
  long activity() {
    long sum = 0;
    for (Channel channel : catalog.channels()) {
      sum += channel.ledger.read + channel.watermark() + (channel.hasEnded() ? 1 : 0);
    }
    for (LocalDeployment deployment : catalog.deployments()) {
      sum += deployment.edition().activity();
    }
    return sum;
  }

  List<Output> outputs() {
    return catalog.deployments().stream()
        .flatMap(deployment -> deployment.edition().endpoints.outputs.keySet().stream())
        .toList();
  }

  List<Inlet> inlets() {
    return catalog.deployments().stream()
        .flatMap(deployment -> deployment.edition().endpoints.inlets.stream())
        .toList();
  }

  /** Both phases of a checkpoint. */
  void take(Store store) throws IOException {
    requireSound();
    outputs().forEach(Output::prepare);
    requireSound();
    store.store(sections());
    outputs().forEach(Output::confirm);
    for (Inlet inlet : inlets()) {
      try {
        inlet.confirm();
      } catch (IOException e) {
        services
            .reporter()
            .warn(inlet.source.name() + " was not told of a checkpoint: " + e.getMessage());
      }
    }
  }

  private void requireSound() throws IOException {
    String flaw = flaw();
    if (flaw != null) {
      throw new IOException("no checkpoint is taken, since " + flaw);
    }
  }

  private List<Section> sections() throws IOException {
    List<Section> sections = new ArrayList<>();
    sections.add(
        new Section(
            Frame.of(
                Label.of(ENGINE, ""),
                out -> {
                  out.writeLong(number());
                  out.writeLong(services.clock().watermark());
                })));
    Map<String, byte[]> attached = new LinkedHashMap<>(restoredAttachments);
    for (Map.Entry<String, Attachment> attachment : attachments.entrySet()) {
      attached.put(attachment.getKey(), attachment.getValue().save());
    }
    attached.forEach((name, bytes) ->
        sections.add(new Section(Frame.of(Label.of(ATTACHMENT, name), out -> out.write(bytes)))));
    catalog.channels().forEach(channel -> sections.add(StreamState.section(channel)));
    for (LocalDeployment deployment : catalog.deployments()) {
      for (RunningQuery query : deployment.allQueries()) {
        new QueryState(query).requireSavable();
      }
      sections.addAll(deployment.edition().sections());
    }
    sections.addAll(saved().all());
    return sections;
  }
}
