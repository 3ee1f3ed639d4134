package io.millrace.cli;

import static io.millrace.cli.Outcome.cql;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;

class TestCommandTest {
  private static final String PASSING =
      "CREATE STREAM s (t VARCHAR); SELECT t FROM s;\n=== echo\n> s 'a'\n< 'a'\n";

  @TempDir Path directory;

  @Test
  void findsTheScriptsBelowADirectory() throws IOException {
    Files.writeString(directory.resolve("a.cqltest"), PASSING);
    Files.writeString(Files.createDirectory(directory.resolve("in")).resolve("b.cqltest"), PASSING);
    assertThat(cql("test", directory))
        .isEqualTo(new Outcome(0, "2 cases: 2 passed, 0 failed\n", ""));
  }

  @Test
  void aFailureIsShownAndReportedAsText() throws Exception {
    Path script =
        Files.writeString(
            directory.resolve("a.cqltest"),
            PASSING + "=== <b> & \u001b\n> s '\u001b[2J]]>'\n< 'b'\n");
    Path report = directory.resolve("report.xml");

    Outcome outcome = cql("test", script, "--junit", report);

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.out())
        .contains("a.cqltest:7: the rows differ", "missing     < 'b'", "1 passed, 1 failed")
        .doesNotContain("\u001b");
    Document xml = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(report.toFile());
    XPath path = XPathFactory.newInstance().newXPath();
    assertThat(path.evaluate("concat(//testsuite/@tests, //testsuite/@failures)", xml))
        .isEqualTo("21");
    assertThat(path.evaluate("//testcase[failure]/@name", xml)).startsWith("<b> & ");
    assertThat(path.evaluate("//failure", xml)).contains("unexpected  < '\\u001b[2J]]>'");
  }

  @Test
  void nothingRunsIfTheScriptsAreMissingOrMalformed() throws IOException {
    assertThat(cql("test", directory).err()).contains("there is no .cqltest file");
    Path script = Files.writeString(directory.resolve("a.cqltest"), PASSING);
    assertThat(cql("test", directory, "--junit", script).status()).isEqualTo(2);
    assertThat(script).hasContent(PASSING);
    Files.writeString(script, PASSING + "> ADVANCE\n");
    Outcome outcome = cql("test", script);
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("a.cqltest:5:1: error: write > ADVANCE INPUT TO TIME");
  }
}
