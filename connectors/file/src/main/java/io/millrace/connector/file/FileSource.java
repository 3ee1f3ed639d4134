package io.millrace.connector.file;

import io.millrace.api.DeploymentException;
import io.millrace.runtime.checkpoint.Fingerprint;
import io.millrace.spi.Collector;
import io.millrace.spi.Source;
import io.millrace.spi.SourceRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Reads a file, or the files of a glob one after another, with only one of them open. */
final class FileSource implements Source {
  private final SourceRequest request;
  private final List<Path> paths;
  private final boolean isGlob;
  private final boolean isLive;
  private final boolean isPipe;
  private final long size;
  private volatile InputFile file;
  private RowReader rows;
  private long bytesBefore;

  /** The file in hand, and the fingerprint of the names and the bytes of those before it. */
  private int index;

  private long earlier;

  /** How far the file in hand had been read at the checkpoint. */
  private long rowsToSkip;

  private LongSupplier rowsOfFile = () -> 0;
  private boolean wasComplete;
  private boolean isComplete;

  /** Reads as far as the first file's header, so that a wrong declaration is refused early. */
  FileSource(SourceRequest request, boolean isLive) {
    this.isLive = isLive;
    this.request = request;
    Path path = InputFile.path(request);
    try {
      paths = InputFile.all(path);
      isGlob = !paths.equals(List.of(path));
      isPipe = InputFile.isStream(path);
      size = isPipe ? 0 : paths.stream().mapToLong(p -> p.toFile().length()).sum();
      if (request.position() != null) {
        resume(covered(request.position()));
      }
      path = paths.get(index);
      file = InputFile.open(path);
      rows = start(file, path, request);
    } catch (IOException e) {
      throw new DeploymentException(
          request.stream() + ": " + FileFaults.cannot("read", InputFile.name(path), e));
    }
  }

  /** One file that was followed can be read to its end from there. */
  private Covered covered(byte[] position) throws IOException {
    if (!Followed.isIn(position)) {
      return Covered.decode(position);
    }
    List<Followed> files = Followed.decode(position);
    if (isGlob || files.size() != 1) {
      throw Reached.readOtherwise(name(), "followed", request.stream());
    }
    return new Covered(0, 0, files.getFirst().reached(), false);
  }

  /** Reads again all that was read before, to see that it is the same. */
  private void resume(Covered saved) throws IOException {
    int last = saved.index();
    Reached reached = saved.reached();
    wasComplete = saved.isComplete();
    rowsToSkip = reached.rows();
    while (index < Math.min(last, paths.size() - 1)) {
      pass(Reached.of(paths.get(index), Long.MAX_VALUE));
    }
    boolean hasMore = index + 1 < paths.size() || Files.size(paths.get(index)) > reached.bytes();
    if (index < last
        || earlier != saved.earlier()
        || !reached.fits(paths.get(index))
        || (wasComplete && hasMore)) {
      throw Reached.changed(name(), request.stream());
    }
  }

  /** Moves on from the file in hand, which had these bytes. */
  private void pass(Reached whole) {
    earlier =
        Fingerprint.of(
                earlier,
                paths.get(index++).getFileName().toString(),
                whole.bytes(),
                whole.checksum())
            .hash();
    bytesBefore += whole.bytes();
  }

  /** A pipe has none. */
  @Override
  public byte @Nullable [] position() {
    if (isPipe || wasComplete) {
      return request.position();
    }
    return new Covered(index, earlier, file.reached(rowsOfFile.getAsLong()), isComplete).encode();
  }

  private static RowReader start(InputFile file, Path path, SourceRequest request)
      throws IOException {
    try {
      Options options = Options.forInput(request.endpoint(), path);
      Text text = new Text(file.bytes(), options.encoding(), Text.WIDE);
      return RowReader.of(text, file.name(), request, options, null);
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  @Override
  public String name() {
    return InputFile.name(InputFile.path(request));
  }

  @Override
  public boolean isLive() {
    return isLive;
  }

  @Override
  public boolean hasParts() {
    return isGlob;
  }

  @Override
  public double progress() {
    return size == 0 ? Double.NaN : (double) (bytesBefore + file.bytesRead()) / size;
  }

  @Override
  public void read(Collector collector) throws IOException {
    if (rowsToSkip > 0) {
      collector.skip(rowsToSkip);
    }
    for (int i = index; i < paths.size() && !wasComplete; i++) {
      try {
        if (i > index) {
          moveTo(paths.get(i));
        }
        long before = collector.rows();
        rowsOfFile = () -> collector.rows() - before;
        if (isGlob) {
          collector.part(file.name());
        }
        file.beforeWaiting(collector::idle);
        rows.read(collector);
      } catch (IOException e) {
        throw new IOException(FileFaults.cannot("read", InputFile.name(paths.get(i)), e), e);
      } catch (DeploymentException e) {
        throw new IOException(e.getMessage(), e);
      }
    }
    isComplete = true;
  }

  private void moveTo(Path path) throws IOException {
    InputFile last = file;
    last.close();
    file = InputFile.open(path);
    pass(last.reached(0));
    rows = start(file, path, request);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
