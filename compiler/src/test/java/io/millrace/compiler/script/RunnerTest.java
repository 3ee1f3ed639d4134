package io.millrace.compiler.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.testing.ScriptCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunnerTest {
  private static final String START =
      """
      === a case
      CREATE STREAM s (ts TIMESTAMP, v INT) TIME BY ts; SELECT v FROM s;
      > s 1, 7
      """;

  @TempDir Path directory;

  private void run(String script) {
    ScriptCase.parse(script, "t.cqltest", directory).forEach(ScriptCase::run);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "< @1 8",
        "< @2 7",
        "< @1 + 7",
        "< nothing",
        "< 7\n< 7",
        "< 7\n! failed",
        "! nothing"
      })
  void aWrongExpectationFails(String expectation) {
    run(START + "< @1 7");
    assertThatThrownBy(() -> run(START + expectation)).isInstanceOf(AssertionError.class);
  }

  @Test
  void aFailureShowsTheRowsThatDiffer() {
    assertThatThrownBy(() -> run(START + "> s 2, 8 ; 3, 9\n< @1 7\n< @2 5\n< @3 9\n< @4 1"))
        .hasMessage(
            """
            t.cqltest:1: a case
            t.cqltest:5: the rows differ: 4 expected, 3 found
                          < @1 7
              missing     < @2 5
              unexpected  < @2 8
                          < @3 9
              missing     < @4 1\
            """);
  }

  @Test
  void aRejectionThatExplainsAMissingRowIsShown() {
    assertThatThrownBy(() -> run(START + "> s NULL, 8\n< 7\n< 8"))
        .hasMessageContainingAll("unexpected  ! malformed s:2", "missing     < 8");
  }

  @Test
  void aLongDifferenceIsCutShort() {
    assertThatThrownBy(() -> run(START + "> s 2, 8\n".repeat(5_000) + "< 7"))
        .hasMessageContaining("1 expected, 5001 found")
        .message()
        .hasLineCount(43);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '"',
      textBlock =
          """
          > t 1, 7 -> no input is named t; write one of [s]
          > s 1 -> needs one for each of [ts TIMESTAMP
          > s 1, seven -> 'seven' is not
          > s soon, 1 -> 'soon' is not a TIMESTAMP
          > s - 1, 7 -> a stream has no deletes
          > drain -> a command in capitals
          > DRAIN NOW -> write > DRAIN, or DRAIN TO TIME
          > ADVANCE s 5 -> write > ADVANCE INPUT TO TIME
          > :limit -> write > :NAME = TEXT
          > CLOCK 5 -> make CLOCK the first step
          > WAIT long -> 'long' is not
          > INCLUDE 'absent.cql' -> absent.cql: no such file
          >s 2, 8 -> put a space after the mark
          ===next -> put a space after the mark
          < other: 7 -> the queries are [q1]
          < 7, 8 -> needs one for each of [v INT]
          ! oops -> starts with one of error, warning
          % 1 -> this row has no table
          %% $a -> this table has no rows
          %% a -> a table names its variables
          SELECT w FROM s; -> no column `w`
          """)
  void aMalformedLineIsNamed(String line, String message) {
    assertThatThrownBy(() -> run(START + line + "\n< 7"))
        .hasMessageContainingAll("t.cqltest:4:", message, line);
  }

  @Test
  void aCaseMustExpectSomething() {
    assertThatThrownBy(() -> run(START))
        .hasMessageContaining("t.cqltest:1:1: error: this case expects nothing");
  }

  @Test
  void aScriptFromWindowsIsTheSame() {
    assertThat(ScriptCase.parse(("\uFEFF" + START + "< 7\n").replace("\n", "\r\n"), "t", directory))
        .singleElement()
        .satisfies(ScriptCase::run)
        .hasToString("t:1: a case");
  }

  @Test
  void aProductionFileRunsAsWrittenAndWritesNothing() throws IOException {
    Path home = Files.createDirectory(directory.resolve("queries"));
    Files.writeString(home.resolve("names.csv"), "v,name\n7,a;b\n8,eight\n");
    Files.writeString(home.resolve("s.csv"), "ts,v\n1970-01-01T00:00:05Z,8\n");
    Files.writeString(
        home.resolve("named.cql"),
        """
        CREATE TABLE names (v INT, name VARCHAR) FROM FILE 'names.csv';
        CREATE STREAM s (ts TIMESTAMP, v INT) TIME BY ts FROM FILE 's.csv';
        SELECT name FROM s [RANGE 2] JOIN names USING (v) INTO FILE 'out.csv' -- the end\
        """);
    run(
        """
        > INCLUDE 'queries/named.cql'
        === on the rows of the script
        > names 7, 'x ; y'
        > s 1, 7 ; 1, 8;
        < @1 + 'x ; y'
        === on its own files
        > RUN
        < @5 + 'eight'
        === on its own files, to the end
        > RUN
        > DRAIN
        < @5 + 'eight'
        < @7 - 'eight'
        === on both
        > RUN
        > s 1, 7
        > DRAIN TO 3
        < @1 + 'a;b'
        < @3 - 'a;b'
        """);
    assertThat(home.resolve("out.csv")).doesNotExist();
  }

  @Test
  void anErrorInAnIncludedFileHasItsPlaceThere() throws IOException {
    Files.writeString(directory.resolve("wrong.cql"), "\nSELECT w FROM s");
    assertThatThrownBy(() -> run(START + "> INCLUDE 'wrong.cql'\n< 7"))
        .hasMessageContaining("wrong.cql:2:8: error: no column `w`");
  }
}
