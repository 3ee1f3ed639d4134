package io.millrace.connector.kafka;

import io.millrace.api.Row;
import io.millrace.spi.Recovery;
import io.millrace.spi.Retries;
import io.millrace.spi.Retries.Setback;
import io.millrace.spi.Sink;
import io.millrace.spi.SinkRequest;
import java.io.IOException;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/**
 * Writes each row exactly once. Rows are stored in the checkpoint first, and then go out in one
 * transaction, which also counts them. After a crash or a lost answer, that count tells whether to
 * send them again. So no transaction has to outlive its process, and none that times out loses a
 * row.
 */
final class TransactionalSink implements Sink {
  private static final int ENOUGH_BYTES = 16 << 20;

  private final Topic topic;
  private final Records records;
  private final Retries retries;
  private final String id;
  private final String writer = UUID.randomUUID().toString();
  private final Outbox outbox;
  private @Nullable Transactions transactions;

  TransactionalSink(Topic topic, Records records, SinkRequest request, Recovery recovery)
      throws IOException {
    this.topic = topic;
    this.records = records;
    retries = new Retries(topic.options, request);
    id = "millrace-" + recovery.id();
    byte[] saved = recovery.saved();
    outbox = saved == null ? new Outbox() : Outbox.read(saved, topic.name);
    attempt(() -> recover(saved != null, request.warnings()));
  }

  private void recover(boolean isResumed, Consumer<String> warnings) {
    Transactions opened = new Transactions(topic, id);
    transactions = opened;
    long committed = opened.committed();
    boolean isInDoubt = !outbox.records.isEmpty() && committed < outbox.before();
    if (isInDoubt || (isResumed && committed > outbox.after())) {
      warnings.accept(topic + " does not match the checkpoint, so it may get some rows twice");
    }
    if (committed <= outbox.before() && !outbox.records.isEmpty()) {
      opened.commit(outbox, writer);
    }
    outbox.startAt(Math.max(committed, outbox.after()));
  }

  @Override
  public void write(int query, Row row) throws IOException {
    outbox.add(records.of(topic, query, row));
  }

  @Override
  public boolean wantsCheckpoint() {
    return outbox.bytes() >= ENOUGH_BYTES;
  }

  @Override
  public byte[] prepare() throws IOException {
    return outbox.write();
  }

  @Override
  public void confirm() throws IOException {
    if (!outbox.records.isEmpty()) {
      attempt(this::send);
      outbox.startAt(outbox.after());
    }
  }

  private void send() throws IOException {
    if (transactions == null) {
      transactions = new Transactions(topic, id);
      long committed = transactions.committed();
      if (committed == outbox.after() && transactions.lastWriter().equals(writer)) {
        return;
      } else if (committed > outbox.before()) {
        throw new IOException("another run writes to it, from a copy of this state");
      }
    }
    transactions.commit(outbox, writer);
  }

  private void attempt(Retries.Attempt work) throws IOException {
    retries.deliver(
        outbox.records.size(),
        () -> {
          try {
            Interrupts.postpone(() -> closeIfItFails(work));
          } catch (KafkaException e) {
            throw isFinal(e) ? new IOException(topic.describe(e)) : new Setback(topic.describe(e));
          }
        });
  }

  /** So the next try has a new producer, which first settles what this one left open. */
  private void closeIfItFails(Retries.Attempt work) throws IOException {
    try {
      work.run();
    } catch (KafkaException e) {
      close();
      throw e;
    }
  }

  private static boolean isFinal(@Nullable Throwable fault) {
    return fault != null
        && (fault instanceof AuthenticationException
            || fault instanceof AuthorizationException
            || fault instanceof RecordTooLargeException
            || fault instanceof ConfigException
            || isFinal(fault.getCause()));
  }

  @Override
  public void flush() {}

  @Override
  public void commit() {}

  @Override
  public void close() {
    if (transactions != null) {
      transactions.close();
      transactions = null;
    }
  }
}
