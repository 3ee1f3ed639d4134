package io.millrace.server.journal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.connector.file.FileFaults;
import io.millrace.connector.file.FileFormat;
import io.millrace.runtime.checkpoint.Disk;
import io.millrace.server.core.Delivery;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The deliveries that a checkpoint may lack, in order. They are numbered, and each file is named
 * for its first. One thread at a time writes, and any may sync.
 */
final class Journal implements Closeable {
  private static final String SUFFIX = ".log";
  private static final int ROWS = 1;
  private static final int HEARTBEAT = 2;
  private static final int RESTART = 3;

  private final Path folder;
  private final NavigableMap<Long, Path> files = new TreeMap<>();
  private @Nullable Segment segment;
  private volatile long next;
  private volatile long synced;

  /** After a sync has failed, a later one may succeed though the bytes are gone. */
  private volatile @Nullable IOException fault;

  /** Takes the number of the first delivery that the checkpoint lacks. */
  Journal(Path folder, long next) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.next = next;
    Disk.sync(folder.resolveSibling("."));
    try (DirectoryStream<Path> found =
        Files.newDirectoryStream(folder, "[0-9]".repeat(19) + SUFFIX)) {
      found.forEach(file ->
          files.put(Long.parseLong(file.getFileName().toString().replace(SUFFIX, "")), file));
    }
  }

  /** The number that the next delivery gets. In a replay it moves on just before each. */
  long next() {
    return next;
  }

  /**
   * Gives the deliveries that the checkpoint lacks, each with its time, and is then ready to write.
   */
  void replay(BiConsumer<Instant, Delivery> target) throws IOException {
    long start = requireNonNullElse(files.floorKey(next), next);
    for (Map.Entry<Long, Path> file : files.tailMap(start).entrySet()) {
      if (file.getKey() > next) {
        throw new IOException(
            "requests are missing before "
                + FileFaults.name(file.getValue())
                + "; remove it and the later files to go on without them all");
      }
      long[] number = {file.getKey()};
      Segment.read(
          file.getValue(),
          record -> {
            if (number[0]++ == next) {
              next = number[0];
              DataInputStream in = new DataInputStream(new ByteArrayInputStream(record));
              target.accept(readTime(in), readDelivery(in));
            }
          });
    }
    synced = next;
    startFile();
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // there is one writer
  void append(Instant time, Delivery delivery) throws IOException {
    requireSound();
    ByteArrayOutputStream head = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(head);
    writeTime(time, out);
    out.writeUTF(delivery.stream());
    byte[] body = {};
    switch (delivery) {
      case Delivery.Rows rows -> {
        out.writeByte(ROWS);
        out.writeUTF(rows.format() == null ? "" : rows.format().name());
        out.writeUTF(rows.encoding().name());
        out.writeUTF(requireNonNullElse(rows.key(), ""));
        body = rows.body();
      }
      case Delivery.Heartbeat beat -> {
        out.writeByte(HEARTBEAT);
        writeTime(beat.time(), out);
      }
      case Delivery.Restart _ -> out.writeByte(RESTART);
    }
    requireNonNull(segment).append(head.toByteArray(), body);
    next++;
  }

  private static Delivery readDelivery(DataInputStream in) throws IOException {
    String stream = in.readUTF();
    int kind = in.readByte();
    if (kind != ROWS) {
      return kind == HEARTBEAT
          ? new Delivery.Heartbeat(stream, readTime(in))
          : new Delivery.Restart();
    }
    String format = in.readUTF();
    Charset encoding = Charset.forName(in.readUTF());
    String key = in.readUTF();
    return new Delivery.Rows(
        stream,
        format.isEmpty() ? null : FileFormat.valueOf(format),
        encoding,
        key.isEmpty() ? null : key,
        in.readAllBytes());
  }

  private static void writeTime(Instant time, DataOutput out) throws IOException {
    out.writeLong(time.getEpochSecond());
    out.writeInt(time.getNano());
  }

  private static Instant readTime(DataInput in) throws IOException {
    return Instant.ofEpochSecond(in.readLong(), in.readInt());
  }

  /** Returns once all that was appended is on the disk. Threads that wait together share a sync. */
  void sync() throws IOException {
    long wanted = next;
    synchronized (this) {
      requireSound();
      if (synced < wanted) {
        long covered = next;
        try {
          requireNonNull(segment).sync();
        } catch (IOException e) {
          fault = e;
          throw e;
        }
        synced = covered;
      }
    }
  }

  private void requireSound() throws IOException {
    if (fault != null) {
      throw new IOException("a sync has failed, so the server must be started again", fault);
    }
  }

  /** Goes on in a new file, so that the earlier ones can be removed. */
  synchronized void roll() throws IOException {
    sync();
    if (files.lastKey() < next) {
      startFile();
    }
  }

  private void startFile() throws IOException {
    Path path = folder.resolve(String.format(Locale.ROOT, "%019d", next) + SUFFIX);
    Segment started = new Segment(path);
    close();
    segment = started;
    files.put(next, path);
  }

  /** Removes the files that hold only deliveries before that one. */
  void forgetBefore(long number) throws IOException {
    while (files.size() > 1 && files.higherKey(files.firstKey()) <= number) {
      Files.deleteIfExists(files.firstEntry().getValue());
      files.pollFirstEntry();
    }
  }

  @Override
  public synchronized void close() throws IOException {
    try (Segment last = segment) {
      if (last != null && fault == null) {
        sync();
      }
    }
  }
}
