package io.millrace.runtime.engine;

import io.millrace.api.Attachment;
import io.millrace.runtime.checkpoint.Frame;
import io.millrace.runtime.checkpoint.Label;
import io.millrace.runtime.checkpoint.Section;
import io.millrace.runtime.checkpoint.StateFolder;
import io.millrace.runtime.checkpoint.StateInput;
import java.io.IOException;
import java.util.ArrayList;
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

  Snapshot(Catalog catalog, Services services) {
    this.catalog = catalog;
    this.services = services;
  }

  long id() {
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

  /** For labels that have no bodies. */
  void restoreOutline(List<Section> sections) {
    saved = new SavedState(sections);
  }

  Optional<byte[]> restored(String attachment) {
    return Optional.ofNullable(restoredAttachments.get(attachment)).map(byte[]::clone);
  }

  /** State that nothing has taken is good only for as long as it has missed no row. */
  SavedState saved() {
    if (!saved.isEmpty()
        && catalog.channels().stream().anyMatch(channel -> channel.ledger.hasNews())) {
      for (Section section : saved.all()) {
        if (section.label().kind().equals(QueryState.KIND)) {
          services
              .reporter()
              .warn(
                  "query "
                      + section.label().name()
                      + " is no longer deployed, so its state is dropped");
        }
      }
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
                  out.writeLong(id());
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
        query.requireSavable();
      }
      sections.addAll(deployment.edition().sections());
    }
    sections.addAll(saved().all());
    return sections;
  }
}
