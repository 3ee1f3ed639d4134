package io.millrace.cli;

import static io.millrace.cli.Outcome.cql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The same rows, as different people and programs save them, declared and inferred. */
class SavedAgainTest {
  private static final String CSV = Trades.ROWS.replace(",10\n", ",10.0\n");
  private static final String JSON =
      CSV.substring(CSV.indexOf('\n') + 1)
          .replaceAll("(.*),(.*),(.*)", "{\"ts\":\"$1\",\"symbol\":\"$2\",\"price\":$3}");
  private static final String QUERY =
      "RSTREAM(SELECT symbol AS \"symbol\", AVG(price) AS mean FROM trades [RANGE 1 MINUTE SLIDE 1 MINUTE] GROUP BY symbol)";

  @TempDir Path directory;

  static Stream<Arguments> variants() {
    return Stream.of(
        arguments("semicolons", CSV.replace(',', ';')),
        arguments("tabs", CSV.replace(',', '\t')),
        arguments("bars with spaces", CSV.replace(",", " | ")),
        arguments("capitals", CSV.toUpperCase(Locale.ROOT)),
        arguments("quotes", CSV.replaceAll("[^,\n]+", "\"$0\"")),
        arguments("titles", "Trades, by symbol\n\nExported 2024-03-02\n" + CSV),
        arguments("padded titles", "Trades,,\n,,\n" + CSV),
        arguments("a separator line", "sep=;\n" + CSV.replace(',', ';')),
        arguments("comments", "# made, with, care\n" + CSV),
        arguments("empty rows", CSV.replace("\n", "\n\n,,\n  \n")),
        arguments("empty columns", CSV.replace("\n", ",,\n")),
        arguments("an empty first column", CSV.replaceAll("(?m)^", ",")),
        arguments("Windows", "\uFEFF" + CSV.replace("\n", "\r\n")),
        arguments("returns", CSV.replace('\n', '\r')),
        arguments("no last line end", CSV.strip()),
        arguments("slashes", CSV.replace('-', '/')),
        arguments("month names", CSV.replace("2024-03-01", "1-Mar-2024")),
        arguments("offsets", CSV.replaceAll(" 09(:..:..)", "T10$1+01:00")),
        arguments("JSON Lines", JSON),
        arguments("JSON from Windows", "\uFEFF" + JSON.replace("\n", "\r\n\r\n")),
        arguments("JSON in mixed case", JSON.replaceFirst("price", "Price")),
        arguments("JSON with quoted numbers", JSON.replaceAll("([\\d.]+)}", "\"$1\"}")),
        arguments("JSON spread over lines", JSON.replaceAll("[{,]", "$0\n  ")),
        arguments("a JSON array", "[" + JSON.strip().replace("\n", ",") + "]"));
  }

  @Test
  void anEmptyCellIsNullWhereEveryCellHasQuotes() {
    String text =
        "CREATE STREAM s (n INT, v VARCHAR) FROM FILE '-'; SELECT n FROM s WHERE v IS NULL";
    String rows = "\"n\",\"v\"\n\"\u22121\",\"\"\n2,\"\"\n";
    assertThat(Outcome.withInput(rows, "run", "-e", text).out())
        .hasLineCount(1)
        .contains("\"n\":-1}");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("variants")
  void givesTheSameResult(String variant, String text) throws IOException {
    Path file = Files.writeString(directory.resolve("trades.txt"), text);
    for (String declaration : List.of(Trades.STREAM + ";", "")) {
      Outcome outcome = cql("run", "--input=trades=" + file, "-e", declaration + QUERY);
      assertThat(outcome.out()).as(variant + ": " + outcome.err()).isEqualTo(Trades.MEANS);
      assertThat(outcome.status()).isZero();
    }
  }
}
