package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.millrace.api.MillraceException;
import io.millrace.api.Rejection;
import io.millrace.connector.file.OutputFile;
import io.millrace.runtime.text.Printable;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Shows the first few rejected rows, and writes them all to the file of {@code --rejects}. Rows
 * that {@code ON LATE DROP} asked for go to the file alone.
 */
final class Rejections implements Consumer<Rejection>, Closeable {
  private static final int SHOWN = 10;

  private final boolean isStrict;
  private boolean isLive;
  private @Nullable OutputFile file;
  private @Nullable JsonGenerator json;
  private long count;

  Rejections(boolean isStrict) {
    this.isStrict = isStrict;
  }

  /** A live run may never finish, so its file grows in place. */
  void setLive(boolean isLive) {
    this.isLive = isLive;
  }

  void writeTo(OutputFile opened) throws IOException {
    file = opened;
    json = new JsonFactory().setRootValueSeparator(null).createGenerator(opened.bytes());
  }

  /** The bytes by which a later run goes on with the file. */
  byte[] save() throws IOException {
    requireNonNull(json).flush();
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
      if (json != null) {
        write(json, rejection);
        if (isLive) {
          json.flush();
          requireNonNull(file).publish();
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

  private static void write(JsonGenerator json, Rejection rejection) throws IOException {
    json.writeStartObject();
    json.writeStringField("source", rejection.source());
    json.writeNumberField("position", rejection.position());
    json.writeStringField("query", rejection.query());
    json.writeStringField("reason", rejection.reason().name().toLowerCase(Locale.ROOT));
    json.writeStringField("detail", rejection.detail());
    json.writeStringField("raw", rejection.raw());
    json.writeEndObject();
    json.writeRaw('\n');
  }

  /** Completes the file, and says how many rows were not shown. */
  void finish() throws IOException {
    if (json != null && file != null) {
      json.flush();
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
