package io.millrace.connector.file;

import io.millrace.api.Row;
import io.millrace.api.Type;
import io.millrace.runtime.text.JsonText;
import io.millrace.spi.ResultFields;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;

/** Writes one flat object a line, alone or in an array. NaN and the infinities are strings. */
final class JsonOutput implements RowWriter {
  private final JsonGenerator json;
  private final List<ResultFields> results;
  private final SerializedString[][] names;
  private final boolean isArray;
  private boolean hasRows;

  JsonOutput(OutputStream bytes, List<ResultFields> results, boolean isArray) {
    this.results = results;
    this.isArray = isArray;
    json =
        JsonFactory.builder()
            .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .rootValueSeparator((String) null)
            .build()
            .createGenerator(ObjectWriteContext.empty(), bytes);
    names =
        results.stream()
            .map(
                r -> r.names().stream().map(SerializedString::new).toArray(SerializedString[]::new))
            .toArray(SerializedString[][]::new);
  }

  @Override
  public void write(int query, Row row) throws IOException {
    try {
      writeObject(query, row);
    } catch (JacksonIOException e) {
      throw e.getCause();
    }
  }

  private void writeObject(int query, Row row) {
    if (isArray) {
      json.writeRaw(hasRows ? ",\n" : "[\n");
      hasRows = true;
    }
    ResultFields fields = results.get(query);
    json.writeStartObject();
    for (int field = 0; field < names[query].length; field++) {
      json.writeName(names[query][field]);
      value(fields.type(field), fields.text(row, field));
    }
    json.writeEndObject();
    if (!isArray) {
      json.writeRaw('\n');
    }
  }

  private void value(Type type, @Nullable String text) {
    if (text == null) {
      json.writeNull();
    } else if (JsonText.isQuoted(type, text)) {
      json.writeString(text);
    } else {
      json.writeRawValue(text);
    }
  }

  @Override
  public void resume() {
    hasRows = true;
  }

  @Override
  public void flush() throws IOException {
    flushAfter("");
  }

  private void flushAfter(String text) throws IOException {
    try {
      json.writeRaw(text);
      json.flush();
    } catch (JacksonIOException e) {
      throw e.getCause();
    }
  }

  @Override
  public void finish() throws IOException {
    flushAfter(!isArray ? "" : hasRows ? "\n]\n" : "[]\n");
  }
}
