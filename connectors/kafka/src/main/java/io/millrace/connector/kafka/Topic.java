package io.millrace.connector.kafka;

import io.millrace.api.DeploymentException;
import io.millrace.api.Endpoint;
import io.millrace.spi.EndpointOptions;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/** A topic, and the clients for it. An option with a dot in its name is a setting of theirs. */
final class Topic {
  private static final Map<String, Object> CONSUMER_DEFAULTS =
      Map.of(
          "isolation.level", "read_committed",
          "max.poll.records", 2_000,
          // A question about offsets, or a partition that is resumed, waits behind an empty fetch.
          "fetch.max.wait.ms", 100,
          "receive.buffer.bytes", -1,
          "metadata.max.age.ms", 10_000);

  /** With these, records that were deleted unread are an error, and never skipped. */
  private static final Map<String, Object> CONSUMER_RULES =
      Map.of(
          "enable.auto.commit",
          false,
          "auto.offset.reset",
          "none",
          "allow.auto.create.topics",
          false);

  private static final Map<String, Object> PRODUCER_RULES = Map.of("enable.idempotence", true);
  private static final List<String> NOT_FOR_USERS =
      List.of("bootstrap.servers", "transactional.id", "config.providers");

  final EndpointOptions options;
  final String name;

  private final Duration timeout;
  private final Map<String, Object> settings = new HashMap<>();

  Topic(EndpointOptions options) {
    this.options = options;
    TopicAddress address = TopicAddress.of(options.endpoint());
    name = address.topic();
    timeout = options.duration("timeout", Duration.ofSeconds(10));
    settings.putAll(options.endpoint().options());
    settings.keySet().removeIf(option -> !option.contains("."));
    settings.keySet().forEach(this::check);
    settings.put("bootstrap.servers", address.servers());
    settings.putIfAbsent("enable.metrics.push", false);
  }

  static EndpointOptions inputOptions(Endpoint endpoint) {
    return new EndpointOptions(endpoint, List.of("start", "stop", "timeout", "*.*"));
  }

  static EndpointOptions outputOptions(Endpoint endpoint) {
    return new EndpointOptions(
        endpoint, List.of("key", "timeout", "retries", "retry_delay", "*.*"));
  }

  /** Of an input: whether it goes on past the records that are there at the start. */
  boolean isLive() {
    return options.choice("stop", "never", "latest").equals("never");
  }

  /** Of an input: whether it leaves those records out. */
  boolean skipsBacklog() {
    return options.choice("start", "earliest", "latest").equals("latest");
  }

  /** The clients would ignore a misspelt setting, and with it perhaps encryption. */
  private void check(String setting) {
    if (NOT_FOR_USERS.contains(setting)
        || CONSUMER_RULES.containsKey(setting)
        || PRODUCER_RULES.containsKey(setting)) {
      throw options.wrong(setting, "left out, since the connector decides it");
    } else if (!ConsumerConfig.configNames().contains(setting)
        && !ProducerConfig.configNames().contains(setting)) {
      throw options.wrong(setting, "the name of a setting of Kafka's clients");
    }
  }

  Map<String, Object> consumerSettings() {
    Map<String, Object> all = new HashMap<>(CONSUMER_DEFAULTS);
    List.of(settings, CONSUMER_RULES).forEach(all::putAll);
    return all;
  }

  Map<String, Object> producerSettings() {
    Map<String, Object> all = new HashMap<>(Map.of("batch.size", 1 << 17));
    List.of(settings, PRODUCER_RULES).forEach(all::putAll);
    return all;
  }

  Consumer<byte[], ByteBuffer> newConsumer(Map<String, Object> more) {
    Map<String, Object> all = consumerSettings();
    all.putAll(more);
    return new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteBufferDeserializer());
  }

  Producer<byte[], byte[]> newProducer(Map<String, Object> more) {
    Map<String, Object> all = producerSettings();
    all.putAll(more);
    return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** Asks the brokers something while an endpoint is opened, and gives up soon. */
  <T> T look(Function<Consumer<byte[], ByteBuffer>, T> question) throws IOException {
    try (Consumer<byte[], ByteBuffer> consumer =
        newConsumer(Map.of("default.api.timeout.ms", (int) timeout.toMillis()))) {
      return question.apply(consumer);
    } catch (InterruptException e) {
      throw new InterruptedIOException("stopped while opening " + this);
    } catch (TimeoutException e) {
      throw new IOException("cannot open " + this + ": no broker answered in time");
    } catch (KafkaException e) {
      throw new IOException("cannot open " + this + ": " + describe(e));
    }
  }

  List<TopicPartition> partitions(Consumer<?, ?> consumer) {
    List<TopicPartition> partitions =
        consumer.partitionsFor(name).stream()
            .map(info -> new TopicPartition(name, info.partition()))
            .toList();
    if (partitions.isEmpty()) {
      throw new DeploymentException("cannot open " + this + ": there is no such topic");
    }
    return partitions;
  }

  /** The innermost cause, without secrets. A login's faults cite parts of its configuration. */
  String describe(Throwable fault) {
    Throwable cause = fault;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    boolean isAboutLogin =
        options.find("sasl.jaas.config") != null
            && (cause instanceof IllegalArgumentException
                || cause instanceof ConfigException
                || cause instanceof IOException)
            && String.valueOf(fault.getMessage()).startsWith("Failed to construct");
    return isAboutLogin
        ? "the client cannot be set up; check sasl.jaas.config and the other security settings"
        : options.hide(
            cause.getMessage() == null ? cause.getClass().getSimpleName() : cause.getMessage());
  }

  @Override
  public String toString() {
    return options.endpoint().toString();
  }
}
