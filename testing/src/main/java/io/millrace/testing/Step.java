package io.millrace.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A {@code >} line.
 *
 * @param name of its input or parameter, or empty
 * @param value its rows, time or path as written, or empty
 * @param expected the {@code <} lines that follow it
 */
record Step(Line line, Kind kind, String name, String value, List<Line> expected) {
  /** Each pattern has a group for the name and one for the value. */
  enum Kind {
    PARAMETER(":(\\w+)\\s*=\\s*(.*)", ":NAME = TEXT"),
    INCLUDE("()INCLUDE\\s+('.+')", "INCLUDE 'FILE.cql'"),
    ADVANCE("ADVANCE\\s+(\\S+)\\s+TO\\s+(.+)", "ADVANCE INPUT TO TIME"),
    CLOCK("()CLOCK\\s+(.+)", "CLOCK TIME"),
    WAIT("()WAIT\\s+(.+)", "WAIT DURATION"),
    RUN("RUN()()", "RUN"),
    DRAIN("()DRAIN(?:\\s+TO\\s+(?=\\S)|$)(.*)", "DRAIN, or DRAIN TO TIME"),
    SEND("(\"[^\"]+\"|\\S+)\\s+(.+)", "INPUT VALUES");

    private final Pattern pattern;
    private final String form;

    Kind(String pattern, String form) {
      this.pattern = Pattern.compile(pattern, Pattern.UNICODE_CHARACTER_CLASS | Pattern.DOTALL);
      this.form = form;
    }
  }

  /** Commands are in capitals, so an input of the same name can be written in lower case. */
  static Step of(Line line) {
    String text = line.body();
    String word = text.startsWith(":") ? Kind.PARAMETER.name() : text.split("\\s", 2)[0];
    Kind kind =
        Stream.of(Kind.values()).filter(k -> k.name().equals(word)).findAny().orElse(Kind.SEND);
    Matcher parts = kind.pattern.matcher(text);
    if (!parts.matches()) {
      throw line.mistake("write > " + kind.form + (kind == Kind.SEND ? ", or " + commands() : ""));
    }
    return new Step(
        line, kind, parts.group(1).replace("\"", ""), parts.group(2), new ArrayList<>());
  }

  static String commands() {
    return "a command in capitals: ADVANCE, CLOCK, DRAIN, INCLUDE, RUN or WAIT";
  }
}
