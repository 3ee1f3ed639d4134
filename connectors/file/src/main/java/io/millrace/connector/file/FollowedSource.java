package io.millrace.connector.file;

import static java.util.Objects.requireNonNull;

import io.millrace.api.DeploymentException;
import io.millrace.spi.Collector;
import io.millrace.spi.Source;
import io.millrace.spi.SourceRequest;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Reads a file, or the files of a glob, from the start and then as they grow. A file is known by
 * its identity and not by its name, so one that is renamed is neither lost nor read twice.
 */
final class FollowedSource implements Source {
  private static final int MAX_FILES = 1000;
  private static final long POLL_MILLIS = 50;

  /** How long a file that has lost its name may stay quiet, since its writer may still have it. */
  private static final long GRACE = TimeUnit.MINUTES.toNanos(1);

  private final SourceRequest request;
  private final Path path;
  private final Glob glob;

  /** By identity, the oldest first. */
  private final Map<Object, Tail> tails = new LinkedHashMap<>();

  private final Map<Object, Long> lastSeen = new HashMap<>();
  private final Map<String, Tail> newest = new HashMap<>();

  /** The files of the checkpoint that are still to be caught up with, and where they are now. */
  private final Map<Followed, Path> resumed = new LinkedHashMap<>();

  private final Path base;

  FollowedSource(SourceRequest request) {
    this.request = request;
    path = InputFile.path(request);
    glob = new Glob(path);
    base = glob.isPattern() ? glob.base() : requireNonNull(path.toAbsolutePath().getParent());
    try {
      if (!glob.isPattern()) {
        InputFile.requireReadable(path);
      }
      if (request.position() != null) {
        find(followed(request.position()));
      }
    } catch (IOException e) {
      throw new DeploymentException(request.stream() + ": " + FileFaults.cannot("read", name(), e));
    }
  }

  /** One file that was to be read to its end can be followed from there. */
  private List<Followed> followed(byte[] position) throws IOException {
    if (Followed.isIn(position)) {
      return Followed.decode(position);
    } else if (glob.isPattern()) {
      throw Reached.readOtherwise(name(), "not followed", request.stream());
    }
    return List.of(
        new Followed(
            name(), String.valueOf(path.getFileName()), "", Covered.decode(position).reached()));
  }

  /**
   * A file may be gone. But if other bytes have its name, and are not followed yet, they may repeat
   * it.
   */
  private void find(List<Followed> files) throws IOException {
    Map<String, Followed> lost = new HashMap<>();
    for (Followed file : files) {
      Path now = file.find(base);
      if (now == null) {
        lost.put(file.path(), file);
      } else {
        lost.remove(file.path());
        resumed.put(file, now);
      }
    }
    for (Followed file : lost.values()) {
      if (Files.exists(base.resolve(file.path()))) {
        throw Reached.changed(file.name(), request.stream());
      }
    }
  }

  /** Reads each file of the checkpoint again, up to the first row that it had not given. */
  private void catchUp(Collector collector) throws IOException {
    for (Followed file : List.copyOf(resumed.keySet())) {
      Path now = requireNonNull(resumed.remove(file));
      Object identity = Inputs.identity(now);
      if (identity != null && !tails.containsKey(identity)) {
        Tail tail =
            new Tail(
                base.resolve(file.path()),
                now,
                file.name(),
                request,
                collector,
                newest.get(file.name()));
        add(identity, tail, collector);
        collector.skip(file.reached().rows());
        while (tail.reached().rows() < file.reached().rows()) {
          if (!tail.file.hasGrown() || tail.file.isTruncated()) {
            throw Reached.changed(file.name(), request.stream());
          }
          tail.turn();
        }
      }
    }
  }

  @Override
  public byte[] position() {
    List<Followed> files = new ArrayList<>();
    tails.forEach((identity, tail) ->
        files.add(
            new Followed(
                tail.name,
                base.relativize(tail.path.toAbsolutePath()).toString(),
                identity.toString(),
                tail.reached())));
    files.addAll(resumed.keySet());
    return Followed.encode(files);
  }

  @Override
  public String name() {
    return InputFile.name(path);
  }

  @Override
  public boolean isLive() {
    return true;
  }

  @Override
  public boolean hasParts() {
    return glob.isPattern();
  }

  @Override
  public void read(Collector collector) throws IOException {
    try (Closeable _ = this::closeTails) {
      catchUp(collector);
      Map<Object, Path> present = look(collector);
      if (present.isEmpty()) {
        collector.warn("no file matches yet");
      }
      while (true) {
        if (!readNews(present, collector)) {
          collector.idle();
          Thread.sleep(POLL_MILLIS);
        }
        present = look(collector);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  /** Opens the files that are new, and gives all that have a name that is followed. */
  private Map<Object, Path> look(Collector collector) throws IOException {
    Map<Object, Path> present = new HashMap<>();
    for (Path file : glob.isPattern() ? glob.files() : List.of(path)) {
      Object identity = Inputs.identity(file);
      if (identity != null && (tails.containsKey(identity) || open(identity, file, collector))) {
        present.put(identity, file);
        lastSeen.put(identity, System.nanoTime());
      }
    }
    return present;
  }

  /** False if the name has just passed to another file, or to none. */
  private boolean open(Object identity, Path file, Collector collector) throws IOException {
    String name = InputFile.name(file);
    Tail tail;
    try {
      if (tails.size() == MAX_FILES) {
        throw new IOException("at most " + MAX_FILES + " files can be followed");
      }
      tail = new Tail(file, file, name, request, collector, newest.get(name));
    } catch (NoSuchFileException e) {
      return false;
    } catch (IOException e) {
      throw new IOException(FileFaults.cannot("read", name, e), e);
    }
    if (!identity.equals(Inputs.identity(file))) {
      tail.close();
      return false;
    }
    add(identity, tail, collector);
    return true;
  }

  private void add(Object identity, Tail tail, Collector collector) {
    tails.put(identity, tail);
    newest.put(tail.name, tail);
    lastSeen.put(identity, System.nanoTime());
    announce(tail, collector);
  }

  /** Gives each file a turn, unless an older one of its name has more. False if none had news. */
  private boolean readNews(Map<Object, Path> present, Collector collector) throws IOException {
    Set<String> busy = new HashSet<>();
    for (Object identity : List.copyOf(tails.keySet())) {
      Tail tail = requireNonNull(tails.get(identity));
      if (tail.file.isTruncated()) {
        finish(identity, tail, collector);
        collector.warn("it was truncated, and is read again from its start");
        busy.add(tail.name);
      } else if (tail.file.hasGrown()) {
        if (busy.add(tail.name)) {
          announce(tail, collector);
          tail.turn();
          lastSeen.put(identity, System.nanoTime());
        }
      } else if (!present.containsKey(identity)
          && System.nanoTime() - requireNonNull(lastSeen.get(identity)) > GRACE) {
        finish(identity, tail, collector);
        newest.remove(tail.name, tail);
      }
    }
    return !busy.isEmpty();
  }

  private void finish(Object identity, Tail tail, Collector collector) throws IOException {
    announce(tail, collector);
    tail.finish();
    tails.remove(identity);
    lastSeen.remove(identity);
  }

  private void announce(Tail tail, Collector collector) {
    if (glob.isPattern()) {
      collector.part(tail.name);
    }
  }

  private void closeTails() throws IOException {
    for (Tail tail : tails.values()) {
      tail.close();
    }
  }

  /** Files are open only during {@link #read}, which ends when its thread is interrupted. */
  @Override
  public void close() {}
}
