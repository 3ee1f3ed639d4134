package io.millrace.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.Column;
import io.millrace.api.Type;
import io.millrace.spi.Field;
import io.millrace.spi.Format;
import io.millrace.spi.RowBuilder;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class JsonFormatTest {
  @Test
  void noTextTakesTheTimeOfOneThatHadItsPlaceInTheBuffer() {
    Field time =
        new Field(new Column("ts", Type.TIMESTAMP, true), null, List.of(), ZoneOffset.UTC, false);
    Format.Parser parser = new JsonFormat().parser(List.of(time));
    List<Object> values = new ArrayList<>();
    RowBuilder row =
        (RowBuilder)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {RowBuilder.class},
                (_, _, arguments) -> values.add(arguments[1]));
    Random random = new Random(9);
    for (int i = 0; i < 2000; i++) {
      int second = random.nextInt(3);
      String padding = "é".repeat(List.of(0, 10, 4000, 8140, 9000).get(random.nextInt(5)));
      String text =
          "{\"ts\":\"%s\",\"pad\":\"%s\"}".formatted(Instant.ofEpochSecond(second), padding);
      values.clear();

      String fault =
          random.nextBoolean()
              ? parser.parse(text, row)
              : parser.parse(ByteBuffer.wrap(text.getBytes(UTF_8)), row);

      assertThat(fault).isNull();
      assertThat(values).containsExactly(TimeUnit.SECONDS.toNanos(second));
    }
  }
}
