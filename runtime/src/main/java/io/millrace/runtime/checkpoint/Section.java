package io.millrace.runtime.checkpoint;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of one stream, query, source, output or attachment. */
public record Section(Frame head, List<Frame> parts) {
  public Section(Frame head) {
    this(head, List.of());
  }

  public Label label() {
    return head.label();
  }

  public @Nullable Frame part(String kind, String name) {
    for (Frame part : parts) {
      if (part.label().kind().equals(kind) && part.label().name().equalsIgnoreCase(name)) {
        return part;
      }
    }
    return null;
  }
}
