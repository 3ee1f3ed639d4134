package io.millrace.flink.endpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.Ending;
import io.millrace.api.Endpoint;
import io.millrace.connector.file.FileStreams;
import io.millrace.flink.operator.Blueprint;
import io.millrace.flink.operator.Origin;
import io.millrace.flink.shuffle.Batch;
import io.millrace.runtime.engine.Packer;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.spi.SourceRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.flink.connector.file.src.util.RecordAndPosition;
import org.junit.jupiter.api.Test;

class SplitReaderTest {
  private static final int LAST_LINE = 3_000;

  private final Blueprint blueprint;

  SplitReaderTest() throws IOException {
    String text =
        "CREATE STREAM t (ts TIMESTAMP FORMAT 'epoch_millis') TIME BY ts; SELECT * FROM t";
    blueprint =
        new Blueprint(
            (CompiledProgram) Millrace.compile(text), new Bindings(), Ending.DRAIN, 0, _ -> {});
    blueprint.setOrigin("t", new Origin("t.csv", List.of(), false, true));
  }

  @Test
  void restartingAfterEveryBatchGivesEachRowOnceWhetherGoodOrBad() throws IOException {
    List<Long> lines = new ArrayList<>();
    int restarts = 0;
    for (RecordAndPosition<Batch> next = firstAfter(0, SplitReaderTest::read);
        next != null;
        next = firstAfter(next.getOffset(), SplitReaderTest::read)) {
      Batch batch = next.getRecord();
      batch.give((_, time, _, _, _, _) -> lines.add(time / 1_000_000));
      batch.rejections.forEach(rejection -> lines.add(rejection.position()));
      assertThat(next.getRecordSkipCount()).isZero();
      restarts++;
    }

    assertThat(restarts).isGreaterThan(2);
    assertThat(lines.stream().sorted())
        .isEqualTo(LongStream.rangeClosed(2, LAST_LINE).boxed().toList());
  }

  @Test
  void aFaultIsNotTakenForTheEnd() {
    assertThatThrownBy(() ->
            firstAfter(
                0,
                _ -> {
                  throw new IOException("the disk has gone");
                }))
        .hasMessage("the disk has gone");
  }

  /** Null at the end. */
  private RecordAndPosition<Batch> firstAfter(long position, SplitReader.Reading reading)
      throws IOException {
    try (SplitReader reader = new SplitReader(blueprint, "t", position, reading)) {
      for (var records = reader.readBatch(); records != null; records = reader.readBatch()) {
        RecordAndPosition<Batch> first = records.next();
        if (first != null) {
          return first;
        }
      }
      return null;
    }
  }

  /** Each row's time is the number of its line, and every seventh is malformed. */
  private static void read(Packer into) throws IOException {
    StringBuilder text = new StringBuilder("ts\n");
    for (int line = 2; line <= LAST_LINE; line++) {
      text.append(line % 7 == 0 ? "soon" : line).append('\n');
    }
    FileStreams.read(
        new ByteArrayInputStream(text.toString().getBytes(StandardCharsets.UTF_8)),
        "t.csv",
        new SourceRequest("t", into.fields(), Endpoint.file("t.csv"), Path.of("")),
        into);
  }
}
