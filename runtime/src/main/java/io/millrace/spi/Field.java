package io.millrace.spi;

import io.millrace.api.Column;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a stream, and how to find and read it in outside data.
 *
 * @param path its {@code PATH} clause: a JSON path such as {@code $.a.b[0]}, or a header
 * @param formats its {@code FORMAT} clause; empty for the default spellings
 * @param zone the zone of times that are written without one
 * @param optional whether the data may lack it without a word, as it may a relation's {@code _op}
 */
public record Field(
    Column column, @Nullable String path, List<String> formats, ZoneId zone, boolean optional) {}
