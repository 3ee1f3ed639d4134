package io.millrace.spi;

import io.millrace.api.Endpoint;
import java.nio.file.Path;
import java.util.List;

/**
 * An input to open.
 *
 * @param directory what a relative address is relative to
 */
public record SourceRequest(String stream, List<Field> fields, Endpoint endpoint, Path directory) {}
