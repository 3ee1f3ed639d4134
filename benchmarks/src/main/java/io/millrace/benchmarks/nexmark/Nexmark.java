package io.millrace.benchmarks.nexmark;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Compares Millrace with Flink SQL on the Nexmark queries, each side in JVMs of its own. */
public final class Nexmark {
  /** The names of the queries. */
  public static final List<String> QUERIES =
      IntStream.rangeClosed(0, 22).mapToObj(n -> "q" + n).toList();

  /** The serial collector's pauses are its CPU time, which {@link Meter} relies on. */
  private static final List<String> JVM_FLAGS =
      List.of("-Xms6g", "-Xmx6g", "-XX:+UseSerialGC", "-XX:+AlwaysPreTouch");

  private record Result(String query, long rate, String digest) {}

  private Nexmark() {}

  /**
   * Prints a line for each query on which the sides agree, and then the geometric mean of the
   * ratios.
   *
   * @param quick whether to use one JVM a side for all the queries, and fewer events
   * @return whether they agreed on all
   */
  public static boolean run(List<String> queries, boolean quick)
      throws IOException, InterruptedException {
    List<Double> ratios = new ArrayList<>();
    for (List<String> batch : quick ? List.of(queries) : queries.stream().map(List::of).toList()) {
      List<Result> millrace = trial("millrace", batch, quick);
      List<Result> flink = trial("flink", batch, quick);
      for (int i = 0; i < batch.size(); i++) {
        Result ours = millrace.get(i);
        Result theirs = flink.get(i);
        if (ours.digest().equals(theirs.digest())) {
          double ratio = (double) ours.rate() / theirs.rate();
          ratios.add(ratio);
          System.out.printf(
              Locale.ROOT, "%s\t%d\t%d\t%.1f%n", ours.query(), ours.rate(), theirs.rate(), ratio);
        } else {
          System.err.println(ours.query() + ": the checksums differ");
        }
      }
    }
    if (ratios.size() < queries.size()) {
      return false;
    }
    double mean = Math.exp(ratios.stream().mapToDouble(Math::log).average().orElseThrow());
    System.out.printf(Locale.ROOT, "geometric mean\t-\t-\t%.1f%n", mean);
    return true;
  }

  private static List<Result> trial(String side, List<String> queries, boolean quick)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(JVM_FLAGS);
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), Trial.class.getName(), side));
    command.addAll(quick ? List.of("2000000", "3") : List.of("6000000", "20"));
    command.addAll(queries);
    Process process = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    List<Result> results = new ArrayList<>();
    try (BufferedReader lines = process.inputReader()) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        System.err.println(side + "\t" + line);
        String[] fields = line.split("\t", 3);
        results.add(new Result(fields[0], Long.parseLong(fields[1]), fields[2]));
      }
    }
    if (process.waitFor() != 0) {
      throw new IOException("the JVM of " + side + " failed");
    }
    return results;
  }
}
