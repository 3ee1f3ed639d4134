package io.millrace.connector.kafka;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** A real broker in this process, on loopback. The benchmark runs this file as a program. */
public final class Broker implements AutoCloseable {
  private final Properties settings = new Properties();
  private final String address;
  private KafkaRaftServer server;

  Broker(Path folder) throws Exception {
    try (ServerSocket data = freePort();
        ServerSocket control = freePort()) {
      address = "127.0.0.1:" + data.getLocalPort();
      String controller = "127.0.0.1:" + control.getLocalPort();
      settings.put("listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller);
      settings.put("controller.quorum.voters", "1@" + controller);
    }
    settings.put("log.dirs", folder.toString());
    settings.load(
        new StringReader(
            """
            node.id=1
            process.roles=broker,controller
            controller.listener.names=CONTROLLER
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            transaction.state.log.num.partitions=1
            broker.heartbeat.interval.ms=200
            broker.session.timeout.ms=3000
            log.cleaner.dedupe.buffer.size=2097152
            """));
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
        .setNodeId(1)
        .setClusterId(Uuid.randomUuid().toString())
        .setControllerListenerName("CONTROLLER")
        .setDirectories(List.of(folder.toString()))
        .setMetadataLogDirectory(folder.toString())
        .run();
    start();
  }

  private static ServerSocket freePort() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  /** Prints its address, and serves from the given folder until standard input ends. */
  public static void main(String[] arguments) throws Exception {
    try (Broker broker = new Broker(Path.of(arguments[0]))) {
      System.out.println(broker.address);
      System.in.readAllBytes();
    }
  }

  String address() {
    return address;
  }

  /** Starts it again, with its data. */
  void start() {
    server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
    server.startup();
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }
}
