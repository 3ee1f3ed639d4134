package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.api.MillraceException;
import io.millrace.api.Rejection;
import io.millrace.connector.file.OutputFile;
import io.millrace.runtime.text.Printable;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/**
 * Shows the first few rejected rows, and writes them all to the file of {@code --rejects}. Rows
 * that {@code ON LATE DROP} asked for go to the file alone.
 */
final class Rejections implements Consumer<Rejection>, Closeable {
  private static final int SHOWN = 10;

  private final boolean isStrict;
  private boolean isLive;
  private @Nullable OutputFile file;
  private @Nullable JsonFactory json;
  private OutputStream lines = OutputStream.nullOutputStream();
  private long count;

  Rejections(boolean isStrict) {
    this.isStrict = isStrict;
  }

  /** A live run may never finish, so its file grows in place. */
  void setLive(boolean isLive) {
    this.isLive = isLive;
  }

  void writeTo(OutputFile opened) {
    file = opened;
    json = new JsonFactory();
    lines = new BufferedOutputStream(opened.bytes());
  }

  /** The bytes by which a later run goes on with the file. */
  byte[] save() throws IOException {

    lines.flush();
    return requireNonNull(file).save();
  }

  @Override
  public void accept(Rejection rejection) {
    if (!rejection.isDropped() && ++count <= SHOWN) {
      System.err.println(Printable.escape(rejection.toString()));
    } else if (isLive && !rejection.isDropped() && Long.bitCount(count) == 1) {
      System.err.println("warning: " + Counts.of(count, "row") + " rejected so far");
    }
    try {
      if (json != null && file != null) {
        lines.write(line(json, rejection));
        if (isLive) {
          lines.flush();
          file.publish();
        }
      }
      if (isStrict && !rejection.isDropped()) {
        finish();
        throw new MillraceException("stopped at the first rejected row, as --strict asks", null);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] line(JsonFactory factory, Rejection rejection) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    JsonGenerator json = factory.createGenerator(ObjectWriteContext.empty(), line);
    json.writeStartObject();
    json.writeStringProperty("source", rejection.source());
    json.writeNumberProperty("position", rejection.position());
    json.writeStringProperty("query", rejection.query());
    json.writeStringProperty("reason", rejection.reason().name().toLowerCase(Locale.ROOT));
    json.writeStringProperty("detail", rejection.detail());
    json.writeStringProperty("raw", rejection.raw());
    json.writeEndObject();
    json.writeRaw('\n');
    json.close();
    return line.toByteArray();
  }

  /** Completes the file, and says how many rows were not shown. */
  void finish() throws IOException {
    if (file != null) {
      lines.flush();
      file.commit();
    }
    if (count > SHOWN) {
      System.err.println(
          ("... and " + Counts.of(count - SHOWN, "more rejected row"))
              + (file == null ? "; --rejects FILE lists them all" : ""));
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
