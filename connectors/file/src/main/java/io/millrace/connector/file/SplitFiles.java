package io.millrace.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.api.DeploymentException;
import io.millrace.runtime.checkpoint.Disk;
import io.millrace.spi.Recovery;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInput;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The files of an output that is split by a column. Bytes wait in memory, and are appended to their
 * files now and then, so only one file is ever open. Until they are published, the files are in one
 * hidden folder.
 */
final class SplitFiles implements Closeable {
  private static final int MAX_FILES = 100_000;
  private static final int MAX_WAITING_BYTES = 16 << 20;

  private final Path folder;
  private final Path drafts;
  private final Appearance appearance;
  private final @Nullable Recovery recovery;
  private final Map<Path, Part> byPath = new LinkedHashMap<>();
  private final Map<Part, ByteArrayOutputStream> waiting = new LinkedHashMap<>();
  private int waitingBytes;

  /** Whether a checkpoint has any of the files, which must then be left for the next run. */
  private boolean isSaved;

  private boolean isComplete;

  /** One of the files. */
  static final class Part {
    private final Path target;
    private final Draft draft;
    boolean hasRows;

    /** Null if it has changed since it was synced. */
    private @Nullable Written written;

    private Part(Path target, Draft draft) {
      this.target = target;
      this.draft = draft;
    }
  }

  SplitFiles(Path folder, Appearance appearance, @Nullable Recovery recovery) throws IOException {
    this.folder = folder;
    this.appearance = appearance;
    this.recovery = recovery;
    drafts = Files.createDirectories(folder.resolve(Draft.hiddenName(recovery)));
  }

  /** Completes the files that a checkpoint has. */
  static void conclude(Path folder, Recovery recovery) throws IOException {
    DataInput in = Saved.decode(requireNonNull(recovery.saved()));
    in.skipBytes(Integer.BYTES);
    try (SplitFiles files = new SplitFiles(folder, Appearance.read(in), recovery)) {
      files.resume(true);
      files.commit();
    }
  }

  /** Takes whether a file may have been taken away by its reader, and is then to be begun again. */
  void resume(boolean mayBeGone) throws IOException {
    if (recovery == null || recovery.saved() == null) {
      return;
    }
    DataInput in = Saved.decode(recovery.saved());
    int count = in.readInt();
    isSaved = count > 0;
    if (isSaved) {
      appearance.require(Appearance.read(in), folder);
    }
    for (int i = 0; i < count; i++) {
      Path target = folder.resolve(in.readUTF());
      Written earlier = Written.read(in);
      try {
        if (!mayBeGone || Files.exists(target) || Files.exists(drafts.resolve(draftName(target)))) {
          Part part = addPart(target, earlier);
          part.hasRows = true;
          if (earlier.pending().length > 0) {
            waitingFor(part).writeBytes(earlier.pending());
            waitingBytes += earlier.pending().length;
          }
        }
      } catch (IOException e) {
        throw new DeploymentException(FileFaults.cannot("write", FileFaults.name(target), e));
      }
    }
  }

  private Part addPart(Path target, Written earlier) throws IOException {
    Part part =
        new Part(target, new Draft(target, _ -> drafts.resolve(draftName(target)), earlier));
    part.written = earlier;
    byPath.put(target, part);
    return part;
  }

  private String draftName(Path target) {
    return UUID.nameUUIDFromBytes(folder.relativize(target).toString().getBytes(UTF_8)).toString();
  }

  void add(Part part, ByteArrayOutputStream row) throws IOException {
    part.hasRows = true;
    row.writeTo(waitingFor(part));
    waitingBytes += row.size();
    if (waitingBytes > MAX_WAITING_BYTES) {
      appendWaiting();
    }
  }

  Part partAt(Path target, Inputs inputs) throws IOException {
    try {
      Part part = byPath.get(target);
      if (part == null) {
        inputs.refuse(target);
        if (byPath.size() == MAX_FILES) {
          throw new IOException(
              String.format(Locale.ROOT, "an output has at most %,d files", MAX_FILES));
        } else if (Files.exists(target) && !Files.isRegularFile(target)) {
          throw new IOException("it is not a file");
        }
        part = addPart(target, Written.NOTHING);
      }
      return part;
    } catch (DeploymentException e) {
      throw new IOException(e.getMessage(), e);
    } catch (IOException e) {
      throw failure(target, e);
    }
  }

  private ByteArrayOutputStream waitingFor(Part part) {
    return waiting.computeIfAbsent(part, _ -> new ByteArrayOutputStream());
  }

  /** Gzipped pieces, one after another, are a gzipped file. */
  private void appendWaiting() throws IOException {
    for (Iterator<Part> parts = waiting.keySet().iterator(); parts.hasNext(); parts.remove()) {
      Part part = parts.next();
      part.written = null;
      try (OutputStream file = Files.newOutputStream(part.draft.path(), StandardOpenOption.APPEND);
          OutputStream out =
              OutputFile.isGzip(part.target.toString()) ? new GZIPOutputStream(file) : file) {
        waitingFor(part).writeTo(out);
      } catch (IOException e) {
        throw failure(part.target, e);
      }
    }
    waitingBytes = 0;
  }

  /**
   * Bytes that wait go into the checkpoint, so files are appended to as they would be without one.
   */
  byte[] save() throws IOException {
    sync();
    isSaved = !byPath.isEmpty();
    return Saved.encode(out -> {
      out.writeInt(byPath.size());
      appearance.write(out);
      for (Part part : byPath.values()) {
        out.writeUTF(folder.relativize(part.target).toString());
        ByteArrayOutputStream pending = waiting.getOrDefault(part, new ByteArrayOutputStream());
        requireNonNull(part.written).followedBy(pending.toByteArray()).write(out);
      }
    });
  }

  private void sync() throws IOException {
    Set<Path> folders = new HashSet<>();
    for (Part part : byPath.values()) {
      try {
        if (part.written == null) {
          part.written = Written.sync(part.draft.path(), Long.MAX_VALUE);
          folders.addAll(List.of(part.draft.folder(), folder));
        }
      } catch (IOException e) {
        throw failure(part.target, e);
      }
    }
    for (Path folder : folders) {
      Disk.sync(folder);
    }
  }

  void publish() throws IOException {
    appendWaiting();
    for (Part part : byPath.values()) {
      try {
        if (!part.draft.isPublished()) {
          Files.createDirectories(requireNonNull(part.target.getParent()));
          part.draft.publish();
          part.written = null;
        }
      } catch (IOException e) {
        throw failure(part.target, e);
      }
    }
  }

  void commit() throws IOException {
    complete();
    publish();
    if (recovery != null) {
      sync();
    }
    isSaved = false;
  }

  /** Gives each file its last bytes, once. */
  void complete() throws IOException {
    if (!isComplete) {
      isComplete = true;
      if (appearance.isArray()) {
        byPath.values().forEach(part -> waitingFor(part).writeBytes("]\n".getBytes(UTF_8)));
      }
      appendWaiting();
    }
  }

  @Override
  public void close() throws IOException {
    if ((!isSaved || byPath.values().stream().allMatch(part -> part.draft.isPublished()))
        && Files.isDirectory(drafts)) {
      try (DirectoryStream<Path> left = Files.newDirectoryStream(drafts)) {
        for (Path draft : left) {
          Files.delete(draft);
        }
      }
      Files.delete(drafts);
    }
  }

  private static IOException failure(Path file, IOException cause) {
    return new IOException(FileFaults.cannot("write", FileFaults.name(file), cause), cause);
  }
}
