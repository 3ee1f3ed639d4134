package io.millrace.connector.file;

import static io.millrace.connector.file.Reading.field;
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
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonInputTest {
  private static final List<Field> FIELDS = List.of(field("n", Type.INT), field("s", Type.VARCHAR));

  @TempDir Path directory;

  /** Single quotes stand for double ones. */
  private Reading read(String text, List<Field> fields) throws IOException {
    Path file = Files.writeString(directory.resolve("data"), text.replace('\'', '"'));
    return Reading.of(file, fields);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'n':1,'s':'a}\\''}\n\n{'n':2}",
        "\uFEFF{' S ':'a}\\'','x':{'n':[5]},'N':'1'}\r\n\r\n{'n':2.0,'s':null}\r\n",
        "[{'n':1,'s':'a}\\''},\n\n{'n':2}]",
        "[{'n':1,'s':'a}\\''}]\n[]\n[{'n':2}]",
        "{\n'n':1,'s':'a}\\''}\n{\n'n':2\n}\n"
      })
  void readsEveryLayout(String text) throws IOException {
    Reading reading = read(text, FIELDS);
    assertThat(reading.rows).containsExactly("1: 1|a}\"", "3: 2|null");
    assertThat(reading.rejections).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'s':'x','n':1x | malformed",
        "{'s':'x | cut short",
        "{'s':'x','n':true} | column n: 'true' is not an INT",
        "{'n':[1]} | column n: '[1]' is not an INT",
        "{'n':1,'n':2} | comes twice",
        "{'n':1}{'n':2} | more on the line",
        "[1] | not a JSON object",
        "null | not a JSON object"
      })
  void aBadLineLeavesTheNextOneAlone(String line, String cause) throws IOException {
    Reading reading = read("{'n':1}\n" + line + "\n{'n':3}\n", FIELDS);
    assertThat(reading.rows).containsExactly("1: 1|null", "3: 3|null");
    assertThat(reading.rejections).singleElement().asString().startsWith("2: ").contains(cause);
    assertThat(reading.raws).containsExactly(line.replace('\'', '"'));
  }

  @Test
  void aBadElementLeavesTheNextOneAlone() throws IOException {
    String huge = "{'s':'" + "]".repeat(Text.MAX_RECORD + 5) + "'}";
    Reading reading = read("[{'n':1x}, 7, " + huge + ", {'n':3}]", FIELDS);
    assertThat(reading.rows).containsExactly("1: 3|null");
    assertThat(reading.rejections).hasSize(3).last().asString().contains("longer than");
  }

  @Test
  void anArrayThatIsCutShortFailsTheRead() {
    assertThatThrownBy(() -> read("[{'n':1},\n{'n':2}", FIELDS))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("still open on line 2");
  }

  @Test
  void limitsNestingEvenWhereItIsSkipped() throws IOException {
    Reading reading = read("{'x':" + "[".repeat(100_000) + "\n{'n':1}", FIELDS);
    assertThat(reading.rejections).singleElement().asString().contains("nesting", "200");
    assertThat(reading.rows).containsExactly("2: 1|null");
  }

  @Test
  void anExactKeyOutranksOneInAnotherCase() throws IOException {
    assertThat(read("{'N':1,'n':2}\n{'n':3,'N':4}", FIELDS).rows)
        .containsExactly("1: 2|null", "2: 3|null");
  }

  @Test
  void followsPathsAndKeepsJsonAsText() throws IOException {
    List<Field> fields =
        List.of(
            field("x", Type.INT, "$.a.b[1]"),
            field("a", Type.VARCHAR),
            field("y", Type.BIGINT, "$['c d'].e"));
    assertThat(read("{}\n{'a': {'b':[1, 2]},'c d':{'e':9007199254740993}}\n{'a':5}", fields).rows)
        .containsExactly(
            "1: null|null|null", "2: 2|{\"b\":[1, 2]}|9007199254740993", "3: null|5|null");
  }

  @Test
  void readsNestedValuesExactly() throws IOException {
    Type item =
        Type.row(
            List.of(
                Column.of("price", Type.decimal(20, 2)),
                Column.of("days", Type.map(Type.INT, Type.DATE))));
    Reading reading =
        read(
            "{'v':[{'Price':123456789012345678.9,'days':{'2':'2024-03-01'}},null]}\n"
                + "{'v':[{'price':0.001}]}\n{'v':{}}",
            List.of(field("v", Type.array(item))));
    assertThat(reading.rows)
        .containsExactly("1: [{price=123456789012345678.90, days={2=2024-03-01}}, null]");
    assertThat(reading.rejections).hasSize(2).first().asString().contains("[0]: field 'price'");
  }

  @Test
  void warnsOfAFieldThatNeverAppears() throws IOException {
    List<Field> fields = new ArrayList<>(FIELDS);
    fields.add(new Field(Column.of("_op", Type.VARCHAR), null, List.of(), UTC, true));
    assertThat(read("{'n':null,'text':'a'}", fields).warnings)
        .containsExactly(
            "no record has the field 's', so column s is always NULL; the fields are 'n', 'text'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"$.a[*]", "$..a", "$.a[-1]", "$.*"})
  void refusesAPathThatIsNotOnePlace(String path) {
    assertThatThrownBy(() -> read("{}", List.of(field("x", Type.INT, path))))
        .isInstanceOf(DeploymentException.class)
        .hasMessageContaining(path);
  }
}
