package io.millrace.server.application;

import io.millrace.runtime.engine.Pause;
import io.millrace.server.core.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The applications as a checkpoint has them, in JSON.
 *
 * @param applications each after those that it uses
 * @param files as the operator last gave them; an application may have been replaced since
 */
record Roster(List<Entry> applications, List<Definition> files) {
  static final Roster EMPTY = new Roster(List.of(), List.of());

  /** Only one that is stopped has the counts of a {@link Pause}. */
  record Entry(Definition definition, @Nullable Map<String, Long> rowsSeen) {
    @Nullable Pause pause() {
      return rowsSeen == null ? null : new Pause(rowsSeen);
    }
  }

  static Roster of(List<Application> applications, List<Definition> files) {
    return new Roster(applications.stream().map(Application::entry).toList(), files);
  }

  static Roster read(byte[] saved) throws IOException {
    return Json.MAPPER.readValue(saved, Roster.class);
  }

  byte[] write() throws IOException {
    return Json.MAPPER.writeValueAsBytes(this);
  }
}
