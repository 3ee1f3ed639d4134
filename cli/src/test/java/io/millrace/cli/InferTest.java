package io.millrace.cli;

import static io.millrace.cli.Outcome.cql;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InferTest {
  @TempDir Path directory;

  private Path write(String text) throws IOException {
    return Files.writeString(directory.resolve("data.txt"), text.replace("\\n", "\n"));
  }

  /** The declaration on one line, once it has been seen to read every row. */
  private String infer(Path file) {
    Outcome inferred = cql("infer", file);
    Outcome run = cql("run", "-e", inferred.out() + "SELECT * FROM data");
    assertThat(run.status()).as(inferred.out() + run.err()).isZero();
    return inferred.out().replaceAll("\\s+", " ");
  }

  private Outcome run(Path file, String query) {
    return cql("run", "--input=t=" + file, "-e", query);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '`',
      textBlock =
          """
          1\\n-20\\n\\n3                        ~ v BIGINT
          1\\n2.5\\n1e3\\nNaN                   ~ v DOUBLE
          1\\n99999999999999999999              ~ v DECIMAL(38,0)
          12\\n007                              ~ v VARCHAR -- text, to keep the zero of '007'
          1\\nNA\\n-\\n2                        ~ nulls = '-,NA'
          1\\n2\\n3\\nx\\ny                     ~ v VARCHAR -- text, because of 'x' at
          $1.50\\n$2                            ~ v VARCHAR -- text, because of the unit
          1\\n-9999                             ~ if -9999 marks a missing value
          "1,5"\\n"1.234,5"                     ~ decimal = ',', grouping = '.'
          "1,234"\\n"1,234,567"                 ~ v BIGINT
          TRUE\\nfalse                          ~ v BOOLEAN
          2024-03-01\\n2 Mar 2024               ~ v DATE )
          2024-03-01\\n2024-03-01T09:00Z        ~ v TIMESTAMP )
          01/02/2024\\n13/02/2024               ~ v DATE FORMAT 'd/M/yyyy' )
          1/13/2024 9:05 PM\\n2024-03-01T09:00Z ~ v TIMESTAMP FORMAT 'M/d/yyyy h:mm a', 'iso'
          01.02.2024 09:00:01.25                ~ v TIMESTAMP FORMAT 'd.M.yyyy H:mm:ss.SS' -- has no zone
          01-Mar-24                             ~ v DATE FORMAT 'd-MMM-yy'
          1.2.10\\n1.3.11                       ~ v VARCHAR )
          1700000000                            ~ v BIGINT )
          """)
  void findsTheTypeThatHoldsEveryValue(String values, String expected) throws IOException {
    assertThat(infer(write("v\n" + values))).contains(expected);
  }

  @Test
  void theLastRowCounts() throws IOException {
    assertThat(infer(write("a,b\n" + "1,1\n".repeat(20_000) + "1.5,x\n")))
        .contains("a DOUBLE, b VARCHAR");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '`',
      textBlock =
          """
          createdAt,n\\n1700000000.5,1           ~ createdAt TIMESTAMP FORMAT 'epoch_seconds'
          ts,n\\n1700000000123456789,1           ~ FORMAT 'epoch_nanos'
          day,n\\n20240301,1                     ~ day DATE FORMAT 'yyyyMMdd'
          day,at\\n2024-03-01,9:30               ~ TIME BY to_timestamp(CAST(day AS VARCHAR) || ' ' || at, 'iso')
          order,Unit price\\n1,2                 ~ "order" BIGINT, "Unit price" BIGINT
          ,a,a\\n1,2,3                           ~ column1 BIGINT PATH '$[0]', a BIGINT PATH '$[1]', a_2 BIGINT PATH '$[2]'
          city,2019,2020\\nOslo,1,2\\nRome,3,4   ~ CHECK: line 1 is taken as a row
          7  x 1.5\\n 8 y   2                    ~ delimiter = 'whitespace', header = 'false'
          {"a":{"b c":1},"d":[1,2.5]}            ~ "a_b c" BIGINT PATH '$.a["b c"]', d ARRAY<DOUBLE>
          {"a":1}\\n{"A":2.5,"b":{}}\\n{"b":3}   ~ a DOUBLE, b VARCHAR -- JSON text
          {"a":1,"A":"x"}                        ~ a BIGINT, A_2 VARCHAR PATH 'A'
          """)
  void fillsInNamesPathsAndOptions(String text, String expected) throws IOException {
    assertThat(infer(write(text))).contains(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '`',
      textBlock =
          """
          d,n\\n01/02/2024,1              ~ '01/02/2024' may have the day first or the month
          d,n\\n24/03/15,1                ~ the last two digits
          k,n\\na,"1,234"                 ~ the mark in '1,234'
          n\\n1\\n2\\nTotal               ~ text, because of 'Total'
          k;n\\na;1.234                   ~ the mark in '1.234'
          a;b,c\\nx;y,z                   ~ the delimiter may be
          """)
  void anAmbiguousFileNeedsADeclaration(String text, String cause) throws IOException {
    Path file = write(text);
    Outcome outcome = run(file, "SELECT * FROM t");
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains(cause, "cql infer");
    assertThat(infer(file)).contains("CHECK: " + cause);
  }

  @Test
  void guessesAnEncodingOnlyInADeclarationToCheck() throws IOException {
    Path file = Files.writeString(directory.resolve("data.csv"), "café\n1\n", ISO_8859_1);
    assertThat(infer(file)).contains("CHECK", "café BIGINT", "encoding = 'windows-1252'");
    assertThat(cql("infer", file, "--with=encoding=ISO-8859-1").out()).doesNotContain("not UTF-8");
    assertThat(run(file, "SELECT * FROM t").status()).isEqualTo(2);
    Files.writeString(file, "café\n1\n", UTF_16);
    assertThat(run(file, "SELECT * FROM t").out()).contains("\"café\":1");
  }

  @Test
  void aHeaderCannotSendEscapeCodesOrStatements() throws IOException {
    assertThat(infer(write("a\033[2J,\"b\"\" INT);\n--\"\n1,2\n"))).doesNotContain("\033");
  }

  @Test
  void anUncertainTimeMattersOnlyToAQueryThatNeedsOne() throws IOException {
    Path file = write("sent,paid\n2024-03-01,2024-03-02\n");
    assertThat(run(file, "SELECT paid FROM t").status()).isZero();
    Outcome outcome = run(file, "SELECT COUNT(*) FROM t [TUMBLE 1 DAY]");
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("may be 'sent' or else 'paid'");
  }

  @Test
  void readsStandardInputInTheZoneOfTheScriptAndJoinsAFileWithoutTimes() throws IOException {
    Outcome outcome =
        Outcome.withInput(
            Trades.ROWS,
            "run",
            "--input=t=-",
            "--input=names=" + write("symbol,rank\nBOLT,2\n"),
            "-e",
            "SET TIME ZONE 'Europe/Berlin'; SELECT rank FROM t [NOW] JOIN names USING (symbol)");
    assertThat(outcome.out()).contains("\"2024-03-01T08:01:30Z\"", "\"rank\":2");
  }

  @Test
  void anErrorHasItsPlaceInTheUsersText() throws IOException {
    assertThat(run(write(Trades.ROWS), "SELECT prise FROM t").err()).startsWith("-e:1:8: error");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\n\n", "[]", "{oops"})
  void aFileWithoutColumnsIsRefused(String text) throws IOException {
    Outcome outcome = cql("infer", write(text));
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("cannot infer the columns of");
  }
}
