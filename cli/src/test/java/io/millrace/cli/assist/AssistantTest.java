package io.millrace.cli.assist;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.grammar.tree.Span;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A | marks the cursor. */
class AssistantTest {
  private static final String DECLARATIONS =
      """
      CREATE STREAM trades (ts TIMESTAMP, symbol VARCHAR, price DOUBLE) TIME BY ts;
      CREATE TABLE shops (id INT, "post code" VARCHAR, "order" INT, place ROW<city VARCHAR>);
      CREATE VIEW dear AS SELECT symbol, price * 2 AS doubled FROM trades;
      CREATE FUNCTION gross(net DOUBLE) AS net * 1.25;
      """;

  /** The statement comes first and has no semicolon, as when it is typed into a file. */
  private static String text(String marked) {
    return marked.replace("|", "") + "\n" + DECLARATIONS;
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          SEL| => SELECT
          SELECT * FROM | => trades shops dear
          SELECT * FROM trades [ROWS 1], sh| => shops
          SELECT * FROM trades JOIN d| => dear
          WITH top AS (SELECT 1 FROM dear) SELECT * FROM t| => top trades
          SELECT | FROM dear => symbol doubled ELEMENT_TIME
          SELECT sym| => symbol
          SELECT SUM(pric| FROM trades [RANGE 5 => price
          SELECT t.| FROM trades [PARTITION BY symbol ROWS 1] AS t, shops => ts symbol price
          SELECT 1 FROM trades t JOIN shops FOR SYSTEM_TIME AS OF t.ts s ON s.i| => id
          SELECT s.place.| FROM shops s => city
          SELECT "post| FROM shops => "post code"
          SELECT * FROM shops WHERE orde| => "order"
          SELECT price AS worth FROM trades ORDER BY wor| => worth
          SELECT window_s| FROM trades [TUMBLE 5] => window_start
          SELECT * FROM trades MATCH_RECOGNIZE (DEFINE a AS a.pr| => price
          SELECT gros| => gross
          SELECT regexp_l| => regexp_like
          SELECT * FROM trades [RANGE 5 MINUT| => MINUTES
          CREATE STREAM u (moment TIMES| => TIMESTAMP
          CREATE STREAM u (moment TIMESTAMP) TIME BY mom| => moment
          SELECT 'sym|' FROM trades => ``
          SELECT 1 -- sym| => ``
          """)
  void completes(String marked, String expected) {
    String text = marked.contains("--") ? DECLARATIONS + marked.replace("|", "") : text(marked);
    int offset = marked.indexOf('|') + (marked.contains("--") ? DECLARATIONS.length() : 0);
    assertThat(
            String.join(
                " ",
                new Assistant(text)
                    .complete(offset).suggestions().stream().map(Suggestion::text).toList()))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          SELECT pri|ce FROM trades => price: DOUBLE
          SELECT |price FROM trades WHERE ( => price: DOUBLE
          SELECT n| FROM (SELECT COUNT(*) AS n FROM trades) => n: BIGINT
          SELECT price FROM (SELECT symbol AS price FROM trades) x WHERE x.pr|ice > 'a' => price: VARCHAR
          SELECT MA|X(ts) FROM trades => MAX(...): TIMESTAMP
          SELECT up|per(symbol) FROM trades => upper(VARCHAR)
          SELECT gro|ss(price) FROM trades => CREATE FUNCTION gross(net DOUBLE)
          SELECT * FROM de|ar => VIEW dear (symbol VARCHAR, doubled DOUBLE)
          CREATE VIEW v AS SELECT price > 1 AS b|ig FROM trades => big: BOOLEAN
          """)
  void describes(String marked, String expected) {
    assertThat(new Assistant(text(marked)).describe(marked.indexOf('|')).orElseThrow().text())
        .contains(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          SELECT * FROM tra|des => trades (ts
          SELECT t|.price FROM trades t => trades (ts
          SELECT t.pri|ce FROM trades t => price DOUBLE
          SELECT doub|led FROM dear => doubled FROM trades
          SELECT sym|bol FROM dear => symbol, price * 2
          SELECT gr|oss(1) FROM dear => gross(net
          WITH dear AS (SELECT 1 FROM trades) SELECT * FROM de|ar => dear AS (SELECT 1
          """)
  void findsDefinitions(String marked, String expected) {
    Span found = new Assistant(text(marked)).definition(marked.indexOf('|')).orElseThrow();
    assertThat(text(marked).substring(found.start())).startsWith(expected);
  }

  @Test
  void answersAtEveryStageOfTyping() {
    String whole = "CREATE STREAM s (\"😀\" INT); /**/ SELECT s.\"😀\", '(' FROM s [NOW] --";
    for (int length = 0; length <= whole.codePointCount(0, whole.length()); length++) {
      Assistant assistant = new Assistant(whole.substring(0, whole.offsetByCodePoints(0, length)));
      for (int offset = 0; offset <= length; offset++) {
        assertThat(assistant.complete(offset).replaced().end()).isEqualTo(offset);
        assertThat(assistant.describe(offset).map(found -> found.span().start()).orElse(0))
            .isBetween(0, offset);
        assertThat(assistant.definition(offset).map(Span::end).orElse(0)).isBetween(0, length);
      }
    }
  }
}
