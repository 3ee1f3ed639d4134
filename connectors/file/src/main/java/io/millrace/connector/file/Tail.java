package io.millrace.connector.file;

import io.millrace.spi.Collector;
import io.millrace.spi.SourceRequest;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of a growing file, a turn at a time. A turn may end in the middle of a record, so
 * the parser keeps its place on a thread of its own, which runs only while its caller waits.
 */
final class Tail implements Closeable {
  /** The most bytes in a turn, so that files that overlap in time are read side by side. */
  private static final int TURN = 1 << 18;

  final String name;

  /** What it was called when it was opened, which says its format. */
  final Path path;

  final GrowingFile file;
  private final Collector collector;

  private final Semaphore turnBegins = new Semaphore(0);
  private final Semaphore turnEnds = new Semaphore(0);
  private final Thread thread;
  private @Nullable RowReader rows;
  private @Nullable Throwable fault;
  private long turnEnd;

  /** The rows of its earlier turns; and during a turn, the collector's count at its start. */
  private long rowsBefore;

  private long turnStart = -1;
  private boolean isLastTurn;

  /** Unlike the end of a finite file, this does not end the record in hand. */
  private static final class Replaced extends IOException {
    private static final long serialVersionUID = 1;
  }

  /** Takes over the header of the file that was there before, in case this one has none. */
  Tail(
      Path path,
      Path now,
      String name,
      SourceRequest request,
      Collector collector,
      @Nullable Tail before)
      throws IOException {
    this.name = name;
    this.path = path;
    this.collector = collector;
    Options options = Options.forInput(request.endpoint(), path);
    file = new GrowingFile(now);
    rows = before == null ? null : before.rows;
    thread = new Thread(() -> run(request, options, collector), "millrace-tail");
    thread.setDaemon(true);
    thread.start();
  }

  /** Hands over the rows that have come. */
  void turn() throws IOException {
    turnEnd = file.offset() + TURN;
    turnStart = collector.rows();
    turnBegins.release();
    await(turnEnds);
    rowsBefore = reached().rows();
    turnStart = -1;
    if (fault instanceof IOException e) {
      throw new IOException(FileFaults.cannot("read", name, e), e);
    } else if (fault instanceof RuntimeException e) {
      throw e;
    } else if (fault instanceof Error e) {
      throw e;
    }
  }

  Reached reached() {
    return file.reached(rowsBefore + (turnStart < 0 ? 0 : collector.rows() - turnStart));
  }

  /** Rejects a record that was begun and never ended. */
  void finish() throws IOException {
    isLastTurn = true;
    turn();
    close();
  }

  private void run(SourceRequest request, Options options, Collector collector) {
    try {
      await(turnBegins);
      read(
          new Text(InputFile.unpacked(new Bytes()), options.encoding()),
          request,
          options,
          collector);
    } catch (Replaced e) {
      // The file held no record.
    } catch (IOException | RuntimeException | Error e) {
      fault = e;
    }
    turnEnds.release();
  }

  private void read(Text text, SourceRequest request, Options options, Collector collector)
      throws IOException {
    try {
      rows = RowReader.of(text, name, request, options, rows);
      rows.read(collector);
      throw new IOException("other bytes follow its gzipped text");
    } catch (Replaced e) {
      if (!text.rest().isBlank()) {
        collector.reject(
            text.line(), "the file was replaced before this record was ended", text.rest());
      }
    }
  }

  private void pause() throws IOException {
    if (!isLastTurn) {
      turnEnds.release();
      await(turnBegins);
    }
    if (isLastTurn) {
      throw new Replaced();
    }
  }

  private static void await(Semaphore signal) throws InterruptedIOException {
    try {
      signal.acquire();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  @Override
  public void close() throws IOException {
    thread.interrupt();
    file.close();
  }

  private final class Bytes extends InputStream {
    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int at, int length) throws IOException {
      if (length == 0) {
        return 0;
      }
      while (true) {
        int count = isLastTurn || file.offset() >= turnEnd ? 0 : file.read(bytes, at, length);
        if (count > 0) {
          return count;
        }
        pause();
      }
    }
  }
}
