package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** A job that uses most of what a run can read and write, on seeded data with some bad rows. */
final class Ledgers {
  static final String TEXT =
      """
      CREATE STREAM trades (ts TIMESTAMP FORMAT 'epoch_millis', k VARCHAR, v INT, x DOUBLE)
        TIME BY ts LATENESS 50 MILLISECONDS FROM FILE 'trades.csv';
      CREATE STREAM quotes (ts TIMESTAMP FORMAT 'epoch_millis', k VARCHAR, v INT) TIME BY ts FROM FILE 'quotes/*.jsonl.gz';
      CREATE TABLE desks (k VARCHAR PRIMARY KEY, desk INT) FROM FILE 'desks.csv';

      CREATE QUERY means AS SELECT k, AVG(x) AS mean, MEDIAN(v) AS middle FROM trades [HOP 4 SECONDS EVERY 2 SECONDS]
        GROUP BY k INTO FILE 'out/means.csv';
      CREATE QUERY top AS SELECT k, SUM(v) AS total FROM trades [RANGE 1 SECOND SLIDE 200 MILLISECONDS] GROUP BY k
        ORDER BY total DESC LIMIT 3 INTO FILE 'out/top.json';
      CREATE QUERY pairs AS SELECT t.k, t.v, q.v AS quoted FROM trades t LEFT JOIN quotes q WITHIN 100 MILLISECONDS
        ON t.k = q.k WHERE t.v > 90 INTO FILE 'out/pairs.jsonl.gz';
      CREATE QUERY visits AS SELECT k, COUNT(*) AS n FROM trades [PARTITION BY k SESSION 600 MILLISECONDS]
        INTO FILE 'out/shared.jsonl';
      CREATE QUERY dips AS SELECT * FROM quotes MATCH_RECOGNIZE (
          PARTITION BY k MEASURES top.v AS top, COUNT(down.*) AS falls PATTERN (top down{2,} up+)
          DEFINE down AS v < PREV(v), up AS v > PREV(v)) INTO FILE 'out/shared.jsonl';
      CREATE QUERY desked AS SELECT d.desk, 1000 / (t.v - 2) AS share FROM trades t JOIN desks d ON t.k = d.k WHERE t.v < 5
        INTO FILE 'out/desk-{desk}.csv.gz';
      """;

  private static final int KEYS = 20;
  private static final int QUOTE_FILES = 3;

  private Ledgers() {}

  /** Gives the script. */
  static Path write(Path directory, int trades) throws IOException {
    Random random = new Random(7);
    Files.createDirectories(directory.resolve("out"));
    Files.createDirectories(directory.resolve("quotes"));
    StringBuilder csv = new StringBuilder("ts,k,v,x\n");
    for (int i = 0; i < trades; i++) {
      int delay = random.nextInt(i % 211 == 0 ? 200 : 40);
      String value = i % 997 == 500 ? "many" : String.valueOf(random.nextInt(100));
      csv.append(1000 + 10L * i - delay)
          .append(",k")
          .append(random.nextInt(KEYS))
          .append(',')
          .append(value)
          .append(',')
          .append(random.nextInt(10_000))
          .append("e-2\n");
    }
    Files.writeString(directory.resolve("trades.csv"), csv);
    for (int file = 0; file < QUOTE_FILES; file++) {
      try (Writer out =
          new OutputStreamWriter(
              new GZIPOutputStream(
                  Files.newOutputStream(directory.resolve("quotes/" + file + ".jsonl.gz"))),
              UTF_8)) {
        for (int i = 0; i < trades / 4 / QUOTE_FILES; i++) {
          out.write(
              i == 9
                  ? "{\n"
                  : "{\"ts\":"
                      + random.nextInt(10 * trades)
                      + ",\"k\":\"k"
                      + random.nextInt(KEYS)
                      + "\",\"v\":"
                      + random.nextInt(100)
                      + "}\n");
        }
      }
    }
    Files.write(
        directory.resolve("desks.csv"),
        Stream.concat(
                Stream.of("k,desk"), IntStream.range(0, KEYS).mapToObj(k -> "k" + k + "," + k % 3))
            .toList());
    return Files.writeString(directory.resolve("job.cql"), TEXT);
  }

  /** Every file of a folder, hidden ones too, with one character for each byte. */
  static Map<String, String> contents(Path folder) throws IOException {
    Map<String, String> contents = new TreeMap<>();
    for (Path file : files(folder)) {
      contents.put(
          folder.relativize(file).toString(), Files.readString(file, StandardCharsets.ISO_8859_1));
    }
    return contents;
  }

  static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }

  /** What a crash would leave, if it came now. */
  static Path copy(Path folder, Path copy) {
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.toList()) {
        Files.copy(path, copy.resolve(folder.relativize(path)));
      }
      return copy;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
