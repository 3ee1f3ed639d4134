package io.millrace.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.millrace.testing.ScriptCase;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/** The XML that build servers read, with a suite for each script. */
final class JUnitReport {
  record Verdict(ScriptCase test, long nanos, @Nullable String failure) {
    boolean hasFailed() {
      return failure != null;
    }
  }

  private final XMLStreamWriter xml;

  private JUnitReport(XMLStreamWriter xml) {
    this.xml = xml;
  }

  static void write(List<Verdict> verdicts, OutputStream out) throws IOException {
    try {
      new JUnitReport(
              XMLOutputFactory.newDefaultFactory()
                  .createXMLStreamWriter(new BufferedOutputStream(out), "UTF-8"))
          .document(verdicts);
    } catch (XMLStreamException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    }
  }

  private void document(List<Verdict> verdicts) throws XMLStreamException {
    xml.writeStartDocument("UTF-8", "1.0");
    group("testsuites", "cql test", verdicts);
    Map<String, List<Verdict>> scripts =
        verdicts.stream().collect(groupingBy(v -> v.test().source(), LinkedHashMap::new, toList()));
    for (Map.Entry<String, List<Verdict>> script : scripts.entrySet()) {
      group("testsuite", script.getKey(), script.getValue());
      for (Verdict verdict : script.getValue()) {
        testCase(verdict);
      }
      xml.writeEndElement();
    }
    xml.writeEndDocument();
    xml.flush();
  }

  private void group(String element, String name, List<Verdict> verdicts)
      throws XMLStreamException {
    open(element, name, verdicts.stream().mapToLong(Verdict::nanos).sum());
    xml.writeAttribute("tests", String.valueOf(verdicts.size()));
    xml.writeAttribute(
        "failures", String.valueOf(verdicts.stream().filter(Verdict::hasFailed).count()));
    xml.writeAttribute("errors", "0");
  }

  private void testCase(Verdict verdict) throws XMLStreamException {
    open("testcase", verdict.test().title(), verdict.nanos());
    xml.writeAttribute("classname", legal(verdict.test().source()));
    xml.writeAttribute("file", legal(verdict.test().source()));
    xml.writeAttribute("line", String.valueOf(verdict.test().line()));
    if (verdict.failure() != null) {
      xml.writeStartElement("failure");
      xml.writeAttribute(
          "message", legal(verdict.failure().lines().skip(1).findFirst().orElse("")));
      xml.writeCharacters(legal(verdict.failure()));
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }

  private void open(String element, String name, long nanos) throws XMLStreamException {
    xml.writeCharacters("\n");
    xml.writeStartElement(element);
    xml.writeAttribute("name", legal(name));
    xml.writeAttribute("time", String.format(Locale.ROOT, "%.3f", nanos / 1e9));
  }

  /** XML cannot hold these characters, not even escaped. */
  private static String legal(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF&&[^\\n]]", "\uFFFD");
  }
}
