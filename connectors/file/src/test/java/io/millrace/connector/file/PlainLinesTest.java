package io.millrace.connector.file;

import static io.millrace.connector.file.Reading.field;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.Type;
import io.millrace.spi.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Only a line that ends in {@code \n} takes the short way, so one in {@code \r} shows the other.
 */
class PlainLinesTest {
  private static final int LINES = 10_000;

  private static final List<String> ODD_VALUES =
      List.of(
          "",
          " ",
          " 7 ",
          "\"\"",
          "\" \"",
          "\"7\"",
          "\"a,b\"",
          "\"a\\\"b\"",
          "\"a\"\"b\"",
          "\"a\nb\"",
          "NA",
          "null",
          "true",
          "-0",
          "007",
          "1.",
          ".5",
          "1e3",
          "1E-400",
          "NaN",
          "\u22125",
          "2147483648",
          "-2147483648",
          "9007199254740993",
          "12345678901234567890",
          "1.2.3",
          "-",
          "\"2024-03-01 09:00:01.5\"",
          "0.30000000000000004",
          "[1,2]",
          "{\"s\":1}",
          "\"é😀\"",
          "\"2024-02-30\"",
          "\"Aa\"",
          "\"BB\"");
  private static final String ODD_CHARACTERS = "\",:{}[]\\ \t\n\0\uFEFF~-e.0";

  @TempDir Path directory;

  /** Of column d. */
  private Type real = Type.DOUBLE;

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void csvIsReadAlikeBothWays(int seed) throws IOException {
    List<String> shapes = List.of("%s,%s,%s,%s,%s,", "%s,%s,%s,%s,%s", "%s, %s, %s,%s,%s,x");
    String text = "t,s,d,n,b,more\n" + messy(seed, shapes);
    assertReadAlike("quoted.csv", text);
    assertReadAlike("bare.csv", text.replaceAll("\"((?:2024-03|s\\d)[^\"\\n]*)\"", "$1"));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void jsonIsReadAlikeBothWays(int seed) throws IOException {
    List<String> shapes =
        List.of(
            "{\"t\":%s,\"s\":%s,\"d\":%s,\"n\":%s,\"b\":%s}",
            " {\"T\": %s, \"S\": %s, \"s\": %s, \"x\": [%s, {\"b\": %s}]} ",
            "{\"n\":%4$s,\"t\":%1$s,\"s\":[%2$s]}");
    assertReadAlike("a.jsonl", messy(seed, shapes));
    real = Type.decimal(6, 3);
    assertReadAlike("decimals.jsonl", messy(seed, shapes));
  }

  private static String messy(int seed, List<String> shapes) {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < LINES; i++) {
      Object[] values =
          Stream.of(
                  "\"2024-03-01 09:00:0" + i / 3 % 10 + "\"",
                  "\"s" + i % 50 + "\"",
                  i / 8.0,
                  -i,
                  i % 2)
              .map(v ->
                  random.nextInt(20) > 0 ? v : ODD_VALUES.get(random.nextInt(ODD_VALUES.size())))
              .toArray();
      String shape = shapes.get(random.nextInt(4) > 0 ? 0 : random.nextInt(shapes.size()));
      StringBuilder line = new StringBuilder(shape.formatted(values));
      if (i > 0 && random.nextInt(8) == 0) {
        int at = random.nextInt(line.length());
        char odd = ODD_CHARACTERS.charAt(random.nextInt(ODD_CHARACTERS.length()));
        line.replace(at, at + random.nextInt(2), String.valueOf(odd));
      }
      text.append(line).append('\n');
    }
    return text.toString();
  }

  private void assertReadAlike(String name, String text) throws IOException {
    Reading expected = read(name, text.replace('\n', '\r'));
    assertThat(expected.rows).hasSizeGreaterThan(LINES / 2);
    assertThat(expected.rejections).hasSizeGreaterThan(LINES / 20);
    for (String lineBreak : List.of("\n", "\r\n")) {
      Reading actual = read(name, text.replace("\n", lineBreak));
      assertThat(actual.rows).isEqualTo(expected.rows);
      assertThat(actual.rejections).isEqualTo(expected.rejections);
      assertThat(actual.warnings).isEqualTo(expected.warnings);
    }
  }

  /** A tilde stands for a byte that is not UTF-8. */
  private Reading read(String name, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = bytes[i] == '~' ? (byte) 0xff : bytes[i];
    }
    List<Field> fields =
        List.of(
            field("t", Type.TIMESTAMP),
            field("s", Type.VARCHAR),
            field("d", real),
            field("n", Type.INT),
            field("b", Type.BOOLEAN));
    return Reading.of(Files.write(directory.resolve(name), bytes), fields, "nulls", "NA");
  }
}
