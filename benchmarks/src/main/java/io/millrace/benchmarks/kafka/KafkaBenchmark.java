package io.millrace.benchmarks.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.benchmarks.files.TradeFile;
import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Variant;
import io.millrace.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;

/** Runs {@link Ingest} on core 0, over a file and over topics of a broker that has core 1. */
public final class KafkaBenchmark {
  private static final String BROKER =
      "connectors/kafka/src/test/java/io/millrace/connector/kafka/Broker.java";
  private static final int PARTITIONS = 4;

  /** One for each partition ends the input. They close every window, and are filtered out. */
  private static final String LAST_ROW = "{\"ts\":\"2024-03-02 00:00:00.000\",\"qty\":-1}";

  private final Path file;
  private final int rows;
  private final int rounds;

  private KafkaBenchmark(Path folder, boolean isQuick) throws IOException {
    file = folder.resolve("trades.jsonl");
    int trades = isQuick ? 2_000_000 : 10_000_000;
    rows = trades + PARTITIONS;
    rounds = isQuick ? 4 : 8;
    TradeFile.JSONL.write(new Market(Workload.W2, Variant.PLAIN), trades, file);
    Files.write(file, Collections.nCopies(PARTITIONS, LAST_ROW), StandardOpenOption.APPEND);
  }

  /** Prints each side's rows/s and its share of the file's, then the heap under a slow sink. */
  public static boolean run(boolean isQuick) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("millrace-kafka");
    Path source = Path.of(System.getProperty("millrace.root"), BROKER);
    Process broker =
        java(1, "-XX:TieredStopAtLevel=1", source.toString(), folder.resolve("broker").toString());
    try {
      KafkaBenchmark benchmark = new KafkaBenchmark(folder, isQuick);
      return benchmark.compare(firstLine(broker));
    } catch (ExecutionException e) {
      throw new IOException(e);
    } finally {
      broker.destroyForcibly().waitFor();
      Utils.delete(folder.toFile());
    }
  }

  private boolean compare(String server)
      throws IOException, InterruptedException, ExecutionException {
    String[] expected = ingest("rate", "FILE '" + file + "'").split("\t", -1);
    System.out.println("file\t" + expected[0]);
    String topic = "";
    for (int partitions : List.of(1, PARTITIONS)) {
      topic = "KAFKA '" + server + "/" + fill(server, partitions) + "'";
      String[] actual = ingest("rate", topic).split("\t", -1);
      Checksum checksum = Checksum.parse(actual[1]);
      if (checksum.rows() == 0 || !checksum.agreesWith(Checksum.parse(expected[1]))) {
        System.err.println("Kafka gave " + actual[1] + " in place of " + expected[1]);
        return false;
      }
      double share = Double.parseDouble(actual[0]) / Double.parseDouble(expected[0]);
      System.out.printf(
          Locale.ROOT, "kafka, %d partitions\t%s\t%.2f%n", partitions, actual[0], share);
    }
    System.out.println("slow sink, MB of heap each second\t" + ingest("memory", topic));
    return true;
  }

  /** Deals the file's lines out to a new topic's partitions in turn. */
  @SuppressWarnings("FutureReturnValueIgnored") // the checksums would show a lost row
  private String fill(String server, int partitions)
      throws IOException, InterruptedException, ExecutionException {
    String topic = "trades" + partitions;
    Map<String, Object> settings = Map.of("bootstrap.servers", server, "batch.size", 1 << 17);
    try (Admin admin = Admin.create(settings);
        Producer<String, String> producer =
            new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
        Stream<String> lines = Files.lines(file)) {
      admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1))).all().get();
      int[] line = {0};
      lines.forEach(text -> {
        producer.send(new ProducerRecord<>(topic, line[0]++ % partitions, null, text));
        if (line[0] <= partitions) {
          producer.flush(); // until the partition has its leader
        }
      });
    }
    return topic;
  }

  private String ingest(String measure, String endpoint) throws IOException, InterruptedException {
    Process process = java(0, Ingest.class.getName(), measure, endpoint, "" + rows, "" + rounds);
    String line = firstLine(process);
    process.waitFor();
    return line;
  }

  private static String firstLine(Process process) throws IOException {
    String line = process.inputReader(UTF_8).readLine();
    if (line == null) {
      throw new IOException("a process of the benchmark failed");
    }
    return line;
  }

  private static Process java(int core, String... arguments) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command = new ArrayList<>(List.of("taskset", "-c", "" + core, java));
    command.addAll(
        List.of("-XX:+UseSerialGC", "-Xms1g", "-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
  }
}
