package io.millrace.connector.file;

import io.millrace.api.Column;
import io.millrace.api.Type;
import io.millrace.runtime.text.Printable;
import io.millrace.spi.Collector;
import io.millrace.spi.Field;
import io.millrace.spi.Source;
import io.millrace.spi.SourceRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Profiles delimited files, by reading every column as text in just the way that a run would. */
final class CsvSurvey implements Collector {
  private final Survey survey;
  private final @Nullable String[] row;
  private final Supplier<String> place;
  private long line;

  private CsvSurvey(Survey survey) {
    this.survey = survey;
    row = new String[survey.columns.size()];
    place = () -> survey.file + ":" + line;
  }

  /** Takes the columns from the first file. */
  static void read(Path path, Path first, Options options, Survey survey) throws IOException {
    CsvLayout layout = CsvLayout.of(first, options, survey.options.containsKey("header"));
    Survey.requireFew(layout.names().size());
    survey.remarks.addAll(layout.remarks());
    if (!layout.hasHeader()) {
      survey.options.put("header", "false");
    }
    char delimiter = layout.delimiter();
    if (delimiter != (options.format() == FileFormat.TSV ? '\t' : ',')) {
      survey.options.put(
          "delimiter",
          Map.of('\t', "tab", Options.WHITESPACE, "whitespace")
              .getOrDefault(delimiter, String.valueOf(delimiter)));
    }
    addColumns(layout, survey);
    List<Field> fields =
        survey.columns.stream()
            .map(c ->
                new Field(
                    Column.of(c.name(), Type.VARCHAR), c.path(), List.of(), ZoneOffset.UTC, false))
            .toList();
    SourceRequest request =
        new SourceRequest("the stream", fields, survey.endpoint(path), Path.of(""));
    try (Source source = new FileSource(request, false)) {
      survey.share = source::progress;
      source.read(new CsvSurvey(survey));
    }
    if (layout.hasHeader()) {
      survey.columns.removeIf(column -> column.path() != null && column.profile().count() == 0);
    }
  }

  private static void addColumns(CsvLayout layout, Survey survey) {
    List<String> loose = layout.names().stream().map(FieldPath::loose).toList();
    for (int i = 0; i < loose.size(); i++) {
      String header = layout.names().get(i).strip();
      String name =
          header.isEmpty()
              ? "column" + (i + 1)
              : Printable.escape(header.replaceAll("\\s*[\\n\\t]\\s*", " "));
      boolean isFoundByName =
          name.equals(header) && Collections.frequency(loose, loose.get(i)) == 1;
      String path = isFoundByName || !layout.hasHeader() ? null : "$[" + i + "]";
      survey.columns.add(new Survey.Found(name, path, new Profile(survey.styles), null));
    }
  }

  @Override
  public void setString(int column, String value) {
    row[column] = value;
  }

  @Override
  public void accept(long position) {
    line = position;
    survey.accept();
    for (int column = 0; column < row.length; column++) {
      String value = row[column];
      if (value != null) {
        survey.columns.get(column).profile().add(value, false, place);
        row[column] = null;
      }
    }
  }

  @Override
  public void reject(long position, String detail, String raw) {
    survey.reject(position, detail);
  }

  @Override
  public void part(String name) {
    survey.file = name;
  }

  @Override
  public void setValue(int column, Object value) {
    throw new IllegalStateException("every column is text");
  }

  @Override
  public void setBoolean(int column, boolean value) {
    setValue(column, value);
  }

  @Override
  public void setLong(int column, long value) {
    setValue(column, value);
  }

  @Override
  public void setDouble(int column, double value) {
    setValue(column, value);
  }

  @Override
  public void setBytes(int column, byte[] value) {
    setValue(column, value);
  }

  @Override
  public void warn(String message) {}

  @Override
  public void idle() {}
}
