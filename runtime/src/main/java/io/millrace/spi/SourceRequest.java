package io.millrace.spi;

import io.millrace.api.Endpoint;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An input to open.
 *
 * @param directory what a relative address is relative to
 * @param position what {@link Source#position} gave for the checkpoint that is resumed; null to
 *     read from the start. A source whose data no longer fits it throws.
 */
@SuppressWarnings("ArrayRecordComponent") // compared only without a position
public record SourceRequest(
    String stream,
    List<Field> fields,
    Endpoint endpoint,
    Path directory,
    byte @Nullable [] position) {
  /** An input that is read from its start. */
  public SourceRequest(String stream, List<Field> fields, Endpoint endpoint, Path directory) {
    this(stream, fields, endpoint, directory, null);
  }
}
