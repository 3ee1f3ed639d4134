package io.millrace.server;

import java.io.IOException;
import java.util.List;

/**
 * The applications as a checkpoint has them, in JSON.
 *
 * @param applications each after those that it uses
 * @param files as the operator last gave them; an application may have been replaced since
 */
record Roster(List<Entry> applications, List<Definition> files) {
  static final Roster EMPTY = new Roster(List.of(), List.of());

  record Entry(Definition definition, boolean isStopped) {}

  static Roster of(List<Application> applications, List<Definition> files) {
    return new Roster(
        applications.stream().map(each -> new Entry(each.definition(), each.isStopped())).toList(),
        files);
  }

  static Roster read(byte[] saved) throws IOException {
    return Json.MAPPER.readValue(saved, Roster.class);
  }

  byte[] write() throws IOException {
    return Json.MAPPER.writeValueAsBytes(this);
  }
}
