package io.millrace.server;

import static io.millrace.server.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.server.core.Json;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.openqa.selenium.Keys;
import org.openqa.selenium.Rectangle;

@EnabledIfSystemProperty(named = "millrace.browser", matches = "true")
class ConsoleTest {
  private static final String CELLS = ".results .scrolls td:not(.time)";
  private static final String PROBLEMS = "[aria-label=Problems] li";

  private static Served served;
  private static Browser browser;

  @BeforeAll
  static void start() throws IOException {
    served = new Served(settings -> settings.clock(InstantSource.system()));
    browser = new Browser();
  }

  @AfterAll
  static void stop() {
    served.close();
    browser.close();
  }

  @BeforeEach
  void signIn() {
    open("token=" + Served.TOKEN);
    browser.find(".network");
  }

  /** A script that failed, or anything that the policy had to refuse, would show here. */
  @AfterEach
  void theBrowserHasNoComplaint() {
    assertThat(browser.complaints()).isEmpty();
  }

  private static void open(String page) {
    browser.driver.get(served.server.address() + "/#" + page);
  }

  private static void shows(String selector, String... texts) {
    eventually(() -> assertThat(browser.texts(selector)).containsExactly(texts));
  }

  private static void mentions(String selector, String part) {
    eventually(() -> assertThat(browser.texts(selector)).anyMatch(text -> text.contains(part)));
  }

  @Test
  void onlyTheTokenLetsOneIn() {
    assertThat(browser.driver.getCurrentUrl()).doesNotContain(Served.TOKEN);
    browser.press("Sign out");

    browser.find("#token").sendKeys("wrong", Keys.ENTER);
    shows(".notice", "The server refused that token.");
    assertThat(browser.texts(".sidebar")).isEmpty();

    browser.find("#token").clear();
    browser.find("#token").sendKeys(Served.TOKEN, Keys.ENTER);
    shows("h1", "Network");
  }

  @Test
  void theGraphHasLiveRatesAndLeadsToAQuerysPlan() {
    served
        .put(
            "meters",
            "CREATE STREAM watts (w INT); CREATE QUERY peaks AS SELECT w FROM watts WHERE w > 5")
        .is(201);
    String peaks = ".node[href='#/queries/peaks']";
    Rectangle stream = browser.find(".node[href='#/streams/watts']").getRect();
    assertThat(browser.find(peaks).getRect().x).isGreaterThan(stream.x + stream.width);

    served.post("/streams/watts", "w\n1\n2\n7\n");
    eventually(() -> assertThat(browser.texts(peaks + " .figure").get(0)).matches(".*[1-9].*/s.*"));

    browser.find(peaks).click();
    mentions("[aria-label=Plan] tr", "Filter 5 < w");
    assertThat(browser.texts("[aria-label=Plan] td.number")).containsSequence("3", "1", "0");
  }

  @Test
  void aChangelogShowsItsPresentRowsExactly() {
    served
        .put(
            "bank",
            """
            CREATE STREAM entries (who VARCHAR, cents BIGINT);
            CREATE QUERY balances AS SELECT who, SUM(cents) AS cents FROM entries GROUP BY who
            """)
        .is(201);
    served.post("/streams/entries", "who,cents\nbob,1\nann,2\n");
    open("/queries/balances");
    shows(CELLS, "ann", "2", "bob", "1");

    served.post("/streams/entries", "who,cents\nbob,9007199254740992\n");
    shows(CELLS, "ann", "2", "bob", "9007199254740993");
    shows(".u-label", "UTC", "ann", "bob");
  }

  @Test
  void aTestRowReachesTheQueryOrSaysWhyNot() {
    served
        .put(
            "disks",
            """
            CREATE STREAM readings (ts TIMESTAMP FORMAT 'epoch_millis', used INT PATH '$.use[1].percent')
              TIME BY ts;
            CREATE QUERY fill AS SELECT used FROM readings [ROWS 1] EMIT EARLY
            """)
        .is(201);
    open("/queries/fill");
    browser.press("Test row");

    browser.find("[name=used]").sendKeys("93", Keys.ENTER);
    shows(CELLS, "93");

    browser.find("[name=used]").sendKeys("%", Keys.ENTER);
    mentions(".notice.error", "'93%' is not an INT");
  }

  @Test
  void stateIsGivenUpOnlyIfTheUserAgrees() {
    String text = "CREATE STREAM taps (n INT); CREATE QUERY tally AS SELECT SUM(n) AS n FROM taps";
    served.put("taps", text).is(201);
    served.post("/streams/taps", "{\"n\": 7}").is(200);
    open("/applications/taps");
    browser.find(".ace_scroller").click();
    browser.driver.switchTo().activeElement().sendKeys(" GROUP BY n");
    mentions(PROBLEMS, "tally loses its state");

    browser.press("Deploy");
    browser.question().dismiss();
    assertThat(served.snapshot("tally")).containsExactly("{\"n\":7}");

    browser.press("Deploy");
    browser.question().accept();
    shows(".notice", "Deployed.");
    assertThat(served.snapshot("tally")).isEmpty();
  }

  @Test
  void markupAndLineBreaksStayText() {
    String name = "<img src=x onerror=alert(1)>";
    String note = "<script>alert(1)</script>\n\ndata: <b>bold</b>";
    served
        .put(
            "notes",
            """
            CREATE STREAM notes (note VARCHAR, n INT);
            CREATE QUERY "%s" AS SELECT note AS "%1$s", n FROM notes [ROWS 5] WHERE note <> '%1$s'
            """
                .formatted(name))
        .is(201);
    served.post(
        "/streams/notes",
        Json.write(List.of(Map.of("note", note, "n", 1), Map.of("note", "", "n", name))));
    String injected = "body script, body img:not(.brand img), td b:not(.step b), th b";

    mentions(".node", name);
    assertThat(browser.texts(injected)).isEmpty();

    open("/queries/" + URLEncoder.encode(name, StandardCharsets.UTF_8).replace("+", "%20"));
    shows(CELLS, note, "1");
    shows("h1", name);
    mentions(".u-label", "<script>alert(1)</script>");
    mentions("[aria-label=Plan] td", name);
    assertThat(browser.texts(injected)).isEmpty();

    open("/rejected");
    mentions("td code", name);
    assertThat(browser.texts(injected)).isEmpty();
  }

  @Test
  void theEditorMarksAnErrorInPlaceAndDeploysOnceItIsMended() {
    served.put("prices", "CREATE STREAM quotes (price INT)").is(201);
    open("/applications");
    browser.find("[aria-label=Name]").sendKeys("dear");

    browser.find(".ace_scroller").click();
    browser
        .driver
        .switchTo()
        .activeElement()
        .sendKeys("SELECT prise FROM quotes WHERE price > :floor");

    mentions(PROBLEMS, "did you mean `price`?");
    Rectangle word = browser.find(".ace_identifier").getRect();
    Rectangle mark = browser.find(".fault.error").getRect();
    assertThat(mark.x).isBetween(word.x - 2, word.x + 2);
    assertThat(mark.width).isBetween(word.width - 2, word.width + 2);

    browser.press("line 1:8");
    browser.driver.switchTo().activeElement().sendKeys("price");
    browser.find("#parameter-0").sendKeys("10");
    mentions(PROBLEMS, "No problems found.");
    shows(".fault");
    browser.press("Deploy");

    shows("h1", "dear");
    assertThat(served.get("/applications/dear").json().at("/parameters/floor").asString())
        .isEqualTo("10");

    browser.press("Stop");
    browser.question().accept();
    shows("main > header .pill", "stopped");
  }
}
