package io.millrace.connector.file;

import io.millrace.api.DeploymentException;
import io.millrace.spi.Collector;
import io.millrace.spi.Source;
import io.millrace.spi.SourceRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Reads a file, or the files of a glob one after another, with only one of them open. */
final class FileSource implements Source {
  private final SourceRequest request;
  private final List<Path> paths;
  private final boolean isGlob;
  private final boolean isLive;
  private final long size;
  private volatile InputFile file;
  private RowReader rows;
  private long bytesBefore;

  /** Reads as far as the first file's header, so that a wrong declaration is refused early. */
  FileSource(SourceRequest request, boolean isLive) {
    this.isLive = isLive;
    this.request = request;
    Path path = InputFile.path(request);
    try {
      paths = InputFile.all(path);
      isGlob = !paths.equals(List.of(path));
      size =
          InputFile.isStream(path) ? 0 : paths.stream().mapToLong(p -> p.toFile().length()).sum();
      path = paths.get(0);
      file = InputFile.open(path);
      rows = start(file, path, request);
    } catch (IOException e) {
      throw new DeploymentException(
          request.stream() + ": " + FileFaults.cannot("read", InputFile.name(path), e));
    }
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
    for (int i = 0; i < paths.size(); i++) {
      try {
        if (i > 0) {
          moveTo(paths.get(i));
        }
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
  }

  private void moveTo(Path path) throws IOException {
    InputFile last = file;
    last.close();
    file = InputFile.open(path);
    bytesBefore += last.bytesRead();
    rows = start(file, path, request);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
