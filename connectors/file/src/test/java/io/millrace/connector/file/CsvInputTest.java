package io.millrace.connector.file;

import static io.millrace.connector.file.Reading.field;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.api.Column;
import io.millrace.api.DeploymentException;
import io.millrace.api.Type;
import io.millrace.spi.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvInputTest {
  private static final List<Field> FIELDS = List.of(field("n", Type.INT), field("s", Type.VARCHAR));

  @TempDir Path directory;

  private Reading read(String text, List<Field> fields, String... options) throws IOException {
    return Reading.of(Files.writeString(directory.resolve("a.csv"), text), fields, options);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\n\nn,s\n1,a b\n",
        "\uFEFF\r\n\r\nn,s\r\n1,a b\r\n\r\n",
        "\r\rn,s\r1,a b",
        "Report, \"May\" 2024\n\n S ;x; N\na b;1,5;1\n",
        "\"Title\n\nn\ts\n1\ta b\n",
        "\n\n\"n\"|\"s\"\n\"1\"|\"a b\"\n",
        "\n\nn, s,\n1 , \"a b\" ,,\n",
        "\n\"two\nlines\",n,s\n,1, a b\n"
      })
  void findsTheHeaderAndItsDelimiter(String text) throws IOException {
    Reading reading = read(text, FIELDS);
    assertThat(reading.rows).containsExactly("4: 1|a b");
    assertThat(reading.rejections).isEmpty();
  }

  @Test
  void keepsQuotedTextAndTellsNullFromEmpty() throws IOException {
    assertThat(read("n,s\n1,\n\"\",\" \"\n2,\"\"\n3,\"a,\"\"\r\n\r\nb\"\n4,5\"\n", FIELDS).rows)
        .containsExactly("2: 1|null", "3: null| ", "4: 2|", "5: 3|a,\"\n\nb", "8: 4|5\"");
  }

  @Test
  void aRecordMayLeaveOutLastCellsOnlyWhileTheyHaveHadNoValue() throws IOException {
    assertThat(read("n,s,note\n1,,\n0,too,many,cells\n2\n3,c,\n4\n5,e\n", FIELDS).rows)
        .containsExactly("2: 1|null", "4: 2|null", "5: 3|c", "7: 5|e");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "2.3,x | column n: '2.3' has a fraction",
        "n/a,x | WITH (nulls = 'n/a')",
        "1 | has 1 of its 2 cells",
        "1,234,x | has 3 cells",
        "1,\"x | quote that opens cell 2 is not closed",
        "1,\"x\"y | cell 2 goes on after its closing quote"
      })
  void aBadRowLeavesTheNextOnesAlone(String row, String cause) throws IOException {
    Reading reading = read("n,s\n" + row + "\n2,b\n3,\"c\nd\"\n" + row + "\n4,e", FIELDS);
    assertThat(reading.rows).containsExactly("3: 2|b", "4: 3|c\nd", "7: 4|e");
    assertThat(reading.rejections).allMatch(rejection -> rejection.contains(cause));
    assertThat(reading.raws).containsExactly(row, row);
  }

  @Test
  void strayQuotesOnEveryLineAreEachRejectedOnce() throws IOException {
    Reading reading = read("n,s\n" + "a\",\"b\n".repeat(20_000), FIELDS);
    assertThat(reading.rejections).hasSize(20_000);
  }

  @Test
  void rejectsARecordPastTheLimit() throws IOException {
    Reading reading = read("n,s\n1," + "x".repeat(2 * Text.MAX_RECORD + 9) + "\n2,b\n", FIELDS);
    assertThat(reading.rejections)
        .containsExactly("2: the record is longer than 16,000,000 characters");
    assertThat(reading.rows).containsExactly("3: 2|b");
  }

  @Test
  void aMissingColumnListsTheHeaders() {
    assertThatThrownBy(() -> read("Title\nn;text\n1;a\n", FIELDS))
        .isInstanceOf(DeploymentException.class)
        .hasMessageContaining("a.csv:2: s needs 's', but the headers are 'n', 'text'");
  }

  @Test
  void anExactHeaderWinsAndTwinsAreRefused() throws IOException {
    assertThat(read("N,n,s\n1,2,a\n", FIELDS).rows).containsExactly("2: 2|a");
    assertThatThrownBy(() -> read("n,n,s\n", FIELDS)).hasMessageContaining("PATH '$[0]'");
  }

  @Test
  void readsPathsAndOptionalColumns() throws IOException {
    List<Field> fields =
        List.of(
            field("a", Type.INT, "Size [m]"),
            field("b", Type.INT, "$.x.y"),
            field("c", Type.INT, "$[1]"),
            new Field(Column.of("_op", Type.VARCHAR), null, List.of(), UTC, true));
    assertThat(read("size [m],x.y\n1,2\n", fields).rows).containsExactly("2: 1|2|2|null");
  }

  @Test
  void readsEveryType() throws IOException {
    List<Field> fields =
        List.of(
            field("a", Type.BOOLEAN),
            field("b", Type.FLOAT),
            field("c", Type.decimal(30, 2)),
            field("d", Type.VARBINARY),
            field("e", Type.DATE, null, "dd/MM/yyyy"),
            field("f", Type.TIMESTAMP, null, "epoch_millis"),
            field("g", Type.INTERVAL),
            field("h", Type.array(Type.INT)));
    assertThat(
            read("a,b,c,d,e,f,g,h\nyes,.5,1.1,AQI=,01/02/1500,1,2 min,\"[1,null]\"", fields).rows)
        .containsExactly("2: true|0.5|1.10|[1, 2]|1500-02-01|1000000|PT2M|[1, null]");
  }

  @Test
  void readsWhitespaceWithoutAHeader() throws IOException {
    List<Field> fields = List.of(field("n", Type.INT, "$[1]"), field("s", Type.VARCHAR));
    String[] options = {"delimiter", "whitespace", "header", "false", "nulls", "NA, -99"};
    assertThat(read("  x   1\t\"a\t b\" z\nx -99 NA\n", fields, options).rows)
        .containsExactly("1: 1|a\t b", "2: null|null");
  }

  @Test
  void removesGroupingOnlyWhereItBelongs() throws IOException {
    List<Field> fields = List.of(field("x", Type.DOUBLE));
    Reading reading =
        read("x\n1.234,5\n-2,5\n1.5\n0.123\n", fields, "decimal", ",", "grouping", ".");
    assertThat(reading.rows).containsExactly("2: 1234.5", "3: -2.5");
    assertThat(reading.rejections).hasSize(2);
  }

  @Test
  void bytesOfAnotherEncodingNameTheOption() throws IOException {
    Path file = Files.writeString(directory.resolve("a.csv"), "n,s\n1,café\n2,b\n", ISO_8859_1);
    Reading reading = Reading.of(file, FIELDS);
    assertThat(reading.rejections).singleElement().asString().contains("2: ", "encoding = ");
    assertThat(reading.rows).containsExactly("3: 2|b");
    assertThat(Reading.of(file, FIELDS, "encoding", "latin-1").rows).contains("2: 1|café");
  }

  @Test
  void saysThatItSkipsEmptyRecords() throws IOException {
    Reading reading = read("n,s\n,\n1,a\n", FIELDS);
    assertThat(reading.rows).containsExactly("3: 1|a");
    assertThat(reading.warnings).singleElement().asString().contains("empty cells");
  }

  @ParameterizedTest
  @CsvSource({"delimeter, secret", "delimiter, secret", "encoding, secret", "format, secret"})
  void aWrongOptionIsNamedWithoutItsValue(String name, String value) {
    assertThatThrownBy(() -> read("n,s\n", FIELDS, name, value))
        .isInstanceOf(DeploymentException.class)
        .hasMessageContaining(name)
        .hasMessageNotContaining(value);
  }
}
