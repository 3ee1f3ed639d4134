package io.millrace.connector.file;

import static java.time.ZoneOffset.UTC;
import static java.util.stream.Collectors.joining;

import io.millrace.api.Column;
import io.millrace.api.Endpoint;
import io.millrace.api.Type;
import io.millrace.spi.Collector;
import io.millrace.spi.Field;
import io.millrace.spi.Source;
import io.millrace.spi.SourceRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads a file through the connector, and keeps what it hands over as lines of text. */
final class Reading implements Collector {
  final List<String> rows = new ArrayList<>();
  final List<String> rejections = new ArrayList<>();
  final List<String> raws = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();
  final List<Integer> rowsWhenIdle = new ArrayList<>();
  Runnable whenIdle = () -> {};
  private final Object[] values;

  Reading(int columns) {
    values = new Object[columns];
  }

  static Field field(String name, Type type) {
    return field(name, type, null);
  }

  static Field field(String name, Type type, String path, String... formats) {
    return new Field(Column.of(name, type), path, List.of(formats), UTC, false);
  }

  /** Takes the names and values of options in turn. */
  static Endpoint endpoint(Object address, String... options) {
    Map<String, String> byName = new HashMap<>();
    for (int i = 0; i < options.length; i += 2) {
      byName.put(options[i], options[i + 1]);
    }
    return new Endpoint("file", address.toString(), byName);
  }

  static Reading of(Object address, List<Field> fields, String... options) throws IOException {
    return new Reading(fields.size()).read(address, fields, options);
  }

  Reading read(Object address, List<Field> fields, String... options) throws IOException {
    SourceRequest request = new SourceRequest("s", fields, endpoint(address, options), Path.of(""));
    try (Source source = new FileConnector().openSource(request)) {
      source.read(this);
    }
    return this;
  }

  @Override
  public void setBoolean(int column, boolean value) {
    values[column] = value;
  }

  @Override
  public void setLong(int column, long value) {
    values[column] = value;
  }

  @Override
  public void setDouble(int column, double value) {
    values[column] = value;
  }

  @Override
  public void setString(int column, String value) {
    values[column] = value;
  }

  @Override
  public void setBytes(int column, byte[] value) {
    values[column] = Arrays.toString(value);
  }

  @Override
  public void setValue(int column, Object value) {
    values[column] = value instanceof byte[] bytes ? Arrays.toString(bytes) : value;
  }

  @Override
  public void accept(long position) {
    rows.add(position + ": " + Stream.of(values).map(String::valueOf).collect(joining("|")));
    Arrays.fill(values, null);
  }

  @Override
  public void reject(long position, String detail, String raw) {
    rejections.add(position + ": " + detail);
    raws.add(raw);
    Arrays.fill(values, null);
  }

  @Override
  public void part(String name) {
    rows.add(Path.of(name).getFileName() + ":");
  }

  @Override
  public void warn(String message) {
    warnings.add(message);
  }

  @Override
  public void idle() {
    rowsWhenIdle.add(rows.size());
    whenIdle.run();
  }
}
