package io.millrace.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.api.DeploymentException;
import io.millrace.api.Row;
import io.millrace.runtime.checkpoint.Disk;
import io.millrace.spi.Recovery;
import io.millrace.spi.ResultFields;
import io.millrace.spi.Sink;
import io.millrace.spi.SinkRequest;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInput;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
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
 * Writes each row to the file that its values name. Rows wait in memory, and are appended to their
 * files now and then, so only one file is ever open. Until they are published, the files are in one
 * hidden folder.
 */
final class SplitSink implements Sink {
  private static final int MAX_FILES = 100_000;
  private static final int MAX_WAITING_BYTES = 16 << 20;

  private final PathTemplate template;
  private final Inputs inputs;
  private final List<ResultFields> results;
  private final int[][] keyFields;
  private final boolean isLive;
  private final boolean isArray;
  private final ByteArrayOutputStream written = new ByteArrayOutputStream();
  private final RowWriter rows;
  private final byte[] header;
  private final Path drafts;
  private final Map<List<@Nullable String>, Part> byValues = new HashMap<>();
  private final Map<Path, Part> byPath = new LinkedHashMap<>();
  private final Map<Part, ByteArrayOutputStream> waiting = new LinkedHashMap<>();
  private int waitingBytes;
  private final Appearance appearance;
  private final boolean takesCheckpoints;

  /** Whether a checkpoint has any of the files, which must then be left for the next run. */
  private boolean isSaved;

  private boolean isCommitted;

  /** One of the files. */
  private static final class Part {
    final Path target;
    final Draft draft;
    boolean hasRows;

    /** Null if it has changed since it was synced. */
    @Nullable Written written;

    Part(Path target, Draft draft) {
      this.target = target;
      this.draft = draft;
    }
  }

  SplitSink(PathTemplate template, SinkRequest request, Options options, Inputs inputs)
      throws IOException {
    this.template = template;
    this.inputs = inputs;
    isLive = request.isLive();
    if (options.format() == FileFormat.TABLE) {
      throw new DeploymentException(
          request.endpoint() + " is split by a column, so it cannot be a table");
    }
    results = ResultFields.of(request.queries());
    keyFields =
        results.stream()
            .map(fields ->
                template.columns().stream()
                    .mapToInt(name -> fields.indexOf(name, "the output is split by"))
                    .toArray())
            .toArray(int[][]::new);
    isArray = options.format() == FileFormat.JSON;
    rows = RowWriter.of(isArray ? FileFormat.JSONL : options.format(), written, results, options);
    rows.finish();
    header = isArray ? new byte[] {'['} : written.toByteArray();
    appearance = Appearance.of(request, options);
    Recovery recovery = request.recovery();
    takesCheckpoints = recovery != null;
    drafts = template.folder.resolve(Draft.hiddenName(recovery));
    try {
      if (!Files.isDirectory(drafts)) {
        Files.createDirectory(drafts);
      }
    } catch (IOException e) {
      throw new DeploymentException(
          FileFaults.cannot("write to", FileFaults.name(template.folder), e));
    }
    if (recovery != null && recovery.saved() != null) {
      resume(Saved.decode(recovery.saved()));
    }
  }

  /** The file of a live run may have been taken away by its reader, and is then begun again. */
  private void resume(DataInput in) throws IOException {
    int count = in.readInt();
    isSaved = count > 0;
    if (isSaved) {
      appearance.require(in, template.folder);
    }
    for (int i = 0; i < count; i++) {
      Path target = template.folder.resolve(in.readUTF());
      Written earlier = Written.read(in);
      try {
        if (!isLive || Files.exists(target) || Files.exists(drafts.resolve(draftName(target)))) {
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
    return UUID.nameUUIDFromBytes(template.folder.relativize(target).toString().getBytes(UTF_8))
        .toString();
  }

  @Override
  public void write(int query, Row row) throws IOException {
    List<@Nullable String> values = new ArrayList<>();
    for (int field : keyFields[query]) {
      values.add(results.get(query).text(row, field));
    }
    Part part = byValues.get(values);
    if (part == null) {
      part = partAt(template.fill(values));
      byValues.put(values, part);
    }
    written.reset();
    if (!part.hasRows) {
      written.writeBytes(header);
    } else if (isArray) {
      written.write(',');
    }
    part.hasRows = true;
    rows.write(query, row);
    rows.flush();
    written.writeTo(waitingFor(part));
    waitingBytes += written.size();
    if (waitingBytes > MAX_WAITING_BYTES) {
      appendWaiting();
    }
  }

  private Part partAt(Path target) throws IOException {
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

  @Override
  public void flush() throws IOException {
    if (isLive) {
      appendWaiting();
      publish();
    }
  }

  /**
   * Rows that wait go into the checkpoint, so files are appended to as they would be without one.
   */
  @Override
  public byte[] prepare() throws IOException {
    flush();
    sync();
    isSaved = !byPath.isEmpty();
    return Saved.encode(out -> {
      out.writeInt(byPath.size());
      appearance.write(out);
      for (Part part : byPath.values()) {
        out.writeUTF(template.folder.relativize(part.target).toString());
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
          folders.addAll(List.of(part.draft.folder(), template.folder));
        }
      } catch (IOException e) {
        throw failure(part.target, e);
      }
    }
    for (Path folder : folders) {
      Disk.sync(folder);
    }
  }

  private void publish() throws IOException {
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

  @Override
  public void commit() throws IOException {
    complete();
    publish();
    if (takesCheckpoints) {
      sync();
    }
    isSaved = false;
  }

  private void complete() throws IOException {
    isCommitted = true;
    if (isArray) {
      byPath.values().forEach(part -> waitingFor(part).writeBytes("]\n".getBytes(UTF_8)));
    }
    appendWaiting();
  }

  @Override
  public void close() throws IOException {
    try (Closeable _ = this::discard) {
      if (isLive && !isCommitted) {
        complete();
      }
    }
  }

  private void discard() throws IOException {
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
