package io.millrace.connector.file;

import io.millrace.api.Endpoint;
import io.millrace.spi.Connector;
import io.millrace.spi.Reach;
import io.millrace.spi.Recovery;
import io.millrace.spi.Sink;
import io.millrace.spi.SinkRequest;
import io.millrace.spi.Source;
import io.millrace.spi.SourceRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Files, and standard input and output under the address {@code -}. */
public final class FileConnector implements Connector {
  static final String STANDARD = "-";

  @Override
  public String name() {
    return "file";
  }

  @Override
  public Source openSource(SourceRequest request) {
    Path path = InputFile.path(request);
    boolean follows = Options.forInput(request.endpoint(), path).follow();
    return follows && !InputFile.isStream(path)
        ? new FollowedSource(request)
        : new FileSource(request, follows);
  }

  @Override
  public Sink openSink(SinkRequest request) throws IOException {
    Options options = Options.forOutput(request.endpoint());
    String address = request.endpoint().address();
    if (address.equals(STANDARD)) {
      return FileSink.of(OutputFile.standard(), request, options);
    }
    Path path = request.directory().resolve(address);
    Inputs inputs =
        new Inputs(
            request.inputs().stream()
                .filter(input -> input.endpoint().connector().equals(name()))
                .map(InputFile::path)
                .toList());
    inputs.refuse(path);
    PathTemplate template = new PathTemplate(path);
    return template.columns().isEmpty()
        ? FileSink.open(path, request, options)
        : new SplitSink(template, request, options, inputs);
  }

  @Override
  public void conclude(Endpoint endpoint, Recovery recovery) throws IOException {
    Path path = Path.of(endpoint.address());
    PathTemplate template = new PathTemplate(path);
    if (template.columns().isEmpty()) {
      FileSink.conclude(path, recovery);
    } else {
      SplitFiles.conclude(template.folder, recovery);
    }
  }

  @Override
  public List<Reach> reach(Endpoint endpoint) {
    return List.of(new Reach(Reach.Kind.FILE, endpoint.address()));
  }
}
