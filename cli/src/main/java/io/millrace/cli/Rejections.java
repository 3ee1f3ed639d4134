package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.api.MillraceException;
import io.millrace.api.Rejection;
import io.millrace.connector.file.OutputFile;
import io.millrace.connector.file.RejectionJson;
import io.millrace.runtime.text.Printable;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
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
      if (file != null) {
        lines.write(RejectionJson.line(rejection));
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
