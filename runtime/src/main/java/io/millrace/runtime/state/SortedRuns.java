package io.millrace.runtime.state;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.value.References;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs of rows in order of time, packed so that the collector has nothing to trace: a word as its
 * difference from that of the row before, and a short text as its number in a dictionary.
 */
public final class SortedRuns implements Closeable {
  private static final int MAX_TEXTS = 1 << 14;
  private static final int MAX_TEXT_LENGTH = 32;
  private static final int NOT_LISTED = -1;

  private final Shape shape;
  private final Spool spool;
  private final DataOutputStream out;
  private final List<@Nullable String> texts = new ArrayList<>();
  private final Map<@Nullable String, Integer> numbers = new HashMap<>();

  /** Where each run starts in the spool, and how many rows come before it. */
  private record Start(long offset, long row) {}

  private final List<Start> starts = new ArrayList<>();
  private final long[] lastWords;
  private long lastTime;
  private long size;

  public SortedRuns(Shape shape, long budget) {
    this.shape = shape;
    spool = new Spool(budget);
    out = new DataOutputStream(spool);
    lastWords = new long[shape.words()];
  }

  public int count() {
    return starts.size();
  }

  /** Whether a row of this time would start no second or later run. */
  public boolean goesOnWith(long time) {
    return size == 0 || time >= lastTime;
  }

  public void add(long time, Rows rows, int slot) throws IOException {
    if (size == 0 || time < lastTime) {
      starts.add(new Start(spool.size(), size));
      Arrays.fill(lastWords, 0);
      lastTime = 0;
    }
    size++;
    spool.writeNumber(time - lastTime);
    lastTime = time;
    for (int i = 0; i < lastWords.length; i++) {
      long word = rows.words[slot * lastWords.length + i];
      spool.writeNumber(word - lastWords[i]);
      lastWords[i] = word;
    }
    for (int i = 0; i < shape.refs(); i++) {
      Object ref = rows.refs[slot * shape.refs() + i];
      int number = numberOf(ref);
      spool.writeNumber(number);
      if (number == NOT_LISTED) {
        References.write(out, ref);
      }
    }
  }

  private int numberOf(@Nullable Object ref) {
    if (ref != null && !(ref instanceof String text && text.length() <= MAX_TEXT_LENGTH)) {
      return NOT_LISTED;
    }
    int number = numbers.getOrDefault((String) ref, NOT_LISTED);
    if (number == NOT_LISTED && texts.size() < MAX_TEXTS) {
      number = texts.size();
      numbers.put((String) ref, number);
      texts.add((String) ref);
    }
    return number;
  }

  /** Only once every row has been added. */
  public Cursor open(int run, int bufferSize) {
    Start start = starts.get(run);
    long end = run + 1 < starts.size() ? starts.get(run + 1).row : size;
    return new Cursor(spool.new Reader(start.offset, bufferSize), end - start.row);
  }

  @Override
  public void close() throws IOException {
    spool.close();
  }

  /** A row of a run, and the way to those after it. It starts before the first. */
  public final class Cursor {
    public final Rows row = new Rows(shape, 1);
    public long time;

    private final Spool.Reader reader;
    private final DataInputStream in;

    /** A copy, since the row's user may change it. */
    private final long[] words = new long[shape.words()];

    private long left;

    private Cursor(Spool.Reader reader, long size) {
      this.reader = reader;
      in = new DataInputStream(reader);
      left = size;
    }

    /** False at the end of the run. */
    public boolean advance() throws IOException {
      if (left == 0) {
        return false;
      }
      left--;
      time += reader.readNumber();
      for (int i = 0; i < words.length; i++) {
        words[i] += reader.readNumber();
        row.words[i] = words[i];
      }
      for (int i = 0; i < row.refs.length; i++) {
        int number = (int) reader.readNumber();
        row.refs[i] = number == NOT_LISTED ? References.read(in) : texts.get(number);
      }
      return true;
    }
  }
}
