package io.millrace.connector.kafka;

import io.millrace.api.Row;
import io.millrace.spi.Sink;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * The output of an engine without checkpoints. The producer retries without repeating a record, and
 * makes the engine wait when its buffer is full.
 */
final class DirectSink implements Sink {
  private final Topic topic;
  private final Records records;
  private final Producer<byte[], byte[]> producer;
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

  DirectSink(Topic topic, Records records) throws IOException {
    this.topic = topic;
    this.records = records;
    try {
      producer = topic.newProducer(Map.of());
    } catch (KafkaException e) {
      throw new IOException("cannot open " + topic + ": " + topic.describe(e));
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // the callback has the outcome
  public void write(int query, Row row) throws IOException {
    ProducerRecord<byte[], byte[]> record = records.of(topic, query, row);
    attempt(() -> producer.send(record, (sent, fault) -> note(fault)));
  }

  @Override
  public void flush() throws IOException {
    attempt(producer::flush);
  }

  private void note(@Nullable Exception fault) {
    if (fault != null) {
      failure.compareAndSet(null, fault);
    }
  }

  private void attempt(Runnable work) throws IOException {
    try {
      Interrupts.postpone(work::run);
    } catch (KafkaException e) {
      note(e);
    }
    Exception fault = failure.get();
    if (fault != null) {
      throw new IOException("cannot deliver rows to " + topic + ": " + topic.describe(fault));
    }
  }

  @Override
  public void commit() throws IOException {
    flush();
  }

  @Override
  public void close() {
    Interrupts.postpone(() -> producer.close(Duration.ZERO));
  }
}
