package io.millrace.runtime.engine;

import io.millrace.runtime.checkpoint.Section;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sections of a checkpoint that nothing has taken yet. Names ignore case, and may repeat. */
final class SavedState {
  private final Map<String, List<Section>> byName = new LinkedHashMap<>();

  SavedState(List<Section> sections) {
    for (Section section : sections) {
      byName.computeIfAbsent(key(section), _ -> new ArrayList<>(1)).add(section);
    }
  }

  private static String key(Section section) {
    return key(section.label().kind(), section.label().name());
  }

  private static String key(String kind, String name) {
    return kind + ":" + name.toLowerCase(Locale.ROOT);
  }

  List<Section> named(String kind, String name) {
    return byName.isEmpty() ? List.of() : byName.getOrDefault(key(kind, name), List.of());
  }

  @Nullable Section find(String kind, String name) {
    List<Section> found = named(kind, name);
    return found.isEmpty() ? null : found.get(0);
  }

  List<Section> all() {
    List<Section> all = new ArrayList<>();
    byName.values().forEach(all::addAll);
    return all;
  }

  boolean isEmpty() {
    return byName.isEmpty();
  }

  void remove(Section taken) {
    byName.computeIfPresent(
        key(taken), (key, some) -> some.remove(taken) && some.isEmpty() ? null : some);
  }
}
