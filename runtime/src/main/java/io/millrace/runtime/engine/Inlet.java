package io.millrace.runtime.engine;

import io.millrace.api.DeploymentException;
import io.millrace.runtime.checkpoint.Address;
import io.millrace.runtime.checkpoint.Fingerprint;
import io.millrace.runtime.checkpoint.Frame;
import io.millrace.runtime.checkpoint.Label;
import io.millrace.runtime.checkpoint.Section;
import io.millrace.spi.Connector;
import io.millrace.spi.Source;
import io.millrace.spi.SourceRequest;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The source of one stream, and how far it has been taken. */
final class Inlet implements Closeable {
  static final String KIND = "source";

  final Channel channel;
  final SourceRequest request;
  private final Address address;

  Source source;
  Bookmark bookmark = new Bookmark();

  /** Made by the run. */
  @Nullable Feed feed;

  /** Grows whenever the bookmark may have moved. */
  long steps;

  /** Whether a batch was cut short, so that the bookmark does not say what the queries have had. */
  boolean isTorn;

  /** Whether a crash before the first checkpoint would move its start, and so lose rows. */
  final boolean hasOrigin;

  private @Nullable Refresh refresh;
  private volatile boolean isClosed;

  /** A source that refuses its position is read from its start, if the stream may be reset. */
  Inlet(
      Channel channel,
      SourceRequest request,
      Address address,
      @Nullable Section saved,
      boolean mayReset)
      throws IOException {
    this.channel = channel;
    this.request = request;
    this.address = address;
    if (saved != null && !isRefreshed()) {
      bookmark.restore(saved.head().open());
      if (saved.label().revision() != label().revision()) {
        bookmark.forgetDigests();
      }
    }
    // A stream that has started again sorts its rows in another way, and a pipe has no position.
    if ((bookmark.isSorted && channel.ledger.read == 0)
        || (mayReset && bookmark.position == null)) {
      bookmark = new Bookmark();
    }
    try {
      source = resume();
    } catch (DeploymentException | IOException e) {
      if (!mayReset || bookmark.position == null) {
        throw e;
      } else if (channel.hasEnded()) {
        throw new DeploymentException(
            request.stream()
                + " has been read to its end, so a reset gives it no more rows; put its input back as it was, or start with an empty state folder");
      }
      bookmark = new Bookmark();
      source = open(null);
    }
    byte[] origin = source.origin();
    hasOrigin = origin != null;
    bookmark.position = hasOrigin ? origin : bookmark.position;
  }

  /** A sorted source is opened at its position only to see that it has not changed. */
  private Source resume() throws IOException {
    Source resumed = open(bookmark.position);
    if (channel.hasEnded()) {
      return resumed;
    } else if (resumed.isLive() && bookmark.rowsToCountOff() > 0) {
      resumed.close();
      throw new DeploymentException(
          "%s has to be read again from its start, so it cannot be followed now; run as before, or reset %s to take all its rows as new ones"
              .formatted(resumed.name(), request.stream()));
    } else if (bookmark.isSorted && bookmark.position != null) {
      resumed.close();
      return open(null);
    }
    return resumed;
  }

  private Source open(byte @Nullable [] position) throws IOException {
    return Connector.of(request.endpoint())
        .openSource(
            new SourceRequest(
                request.stream(),
                request.fields(),
                request.endpoint(),
                request.directory(),
                position));
  }

  boolean isRefreshed() {
    return channel.definition.refresh() > 0;
  }

  /** For a table that has had its last row. */
  void finishLoad(Services services) {
    channel.finishLoad();
    refresh = isRefreshed() ? new Refresh(channel, request, services) : null;
  }

  /** Inside the gate. */
  void tick() {
    if (refresh != null && !isClosed) {
      refresh.tick();
    }
  }

  /** Whether it is too late to sort its rows. */
  boolean isReadUnsorted() {
    return (feed != null || bookmark.hasBegun()) && !bookmark.isSorted && !isDone();
  }

  /**
   * Known once it has given a batch: of the file connector's sources, only a pipe has no position.
   */
  boolean isPipe() {
    return request.endpoint().connector().equals("file") && bookmark.position == null;
  }

  /** Whether it has nothing more to give. */
  boolean isDone() {
    return isClosed
        || channel.hasEnded()
        || (channel.definition.isTimeless() && bookmark.isRead && !channel.isLoading());
  }

  /** Whether an edited program that asks for the same can take it over as it is. */
  boolean serves(Channel other, SourceRequest wanted) {
    return channel == other
        && request.equals(wanted)
        && (feed == null || !feed.isClosed() || isDone());
  }

  private Label label() {
    List<?> fields =
        request.fields().stream()
            .map(field -> List.of(field.column().name(), field.column().type()))
            .toList();
    return new Label(
        KIND, request.stream(), address.fingerprint(), Fingerprint.of(fields).hash(), false);
  }

  Section section() {
    return new Section(Frame.of(label(), bookmark::save), address.parts());
  }

  void confirm() throws IOException {
    if (bookmark.position != null && !bookmark.isSorted) {
      source.confirm(bookmark.position);
    }
  }

  /** Tells the stream about its source, once the deployment is sure to go ahead. */
  void connect() {
    channel.ledger.source = source.name();
    if (channel.hasEventTime() && feed == null) {
      channel.timeline().setLive(source.isLive());
      channel.timeline().silence.backlog = () -> true;
    }
  }

  /** Leaves a stream that outlasts it to be fed from Java. */
  void disconnect() {
    if (channel.hasEventTime()) {
      channel.timeline().setLive(true);
      channel.timeline().silence.backlog = () -> false;
    }
  }

  @Override
  public void close() throws IOException {
    isClosed = true;
    if (refresh != null) {
      refresh.cancel();
    }
    try (var _ = source) {
      if (feed != null) {
        feed.close();
      }
    }
  }
}
