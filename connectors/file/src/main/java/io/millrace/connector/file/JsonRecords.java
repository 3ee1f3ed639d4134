package io.millrace.connector.file;

import java.io.IOException;

/**
 * Cuts JSON text into records without parsing it: by line, or else by counting brackets, for the
 * elements of one array and for objects that are spread over lines.
 */
final class JsonRecords {
  private enum Layout {
    LINES,
    SPREAD,
    ARRAY
  }

  /** A stand-in for {@link Text#nextLine()}. */
  interface Lines {
    int next() throws IOException;
  }

  private final Text text;
  private Layout layout;
  private int length;
  private int depth;
  private boolean isInString;
  private boolean isEscaped;

  JsonRecords(Text text, FileFormat format) throws IOException {
    this(
        text,
        format == FileFormat.JSONL && !isArrayOfObjects(text) ? Layout.LINES : layoutOf(text));
  }

  private JsonRecords(Text text, Layout layout) {
    this.text = text;
    this.layout = layout;
  }

  /** For a text that has ended. Its lines are no records if its first object has none to itself. */
  static JsonRecords ofWhole(Text text, FileFormat format) throws IOException {
    text.skip(text.afterSpaces(0));
    if (text.peek(0) == '{') {
      JsonRecords probe = new JsonRecords(text, Layout.SPREAD);
      int end = probe.scan();
      int line = text.endOfLine(0);
      int next = text.afterSpaces(end);
      if (probe.depth == 0 && (end > line || (next < line && text.peek(next) == '{'))) {
        return probe;
      }
    }
    return new JsonRecords(text, format);
  }

  /** Whether text of an unknown format is JSON. */
  static boolean isJson(Text text) throws IOException {
    return text.peek(text.afterSpaces(0)) == '{' || isArrayOfObjects(text);
  }

  private static boolean isArrayOfObjects(Text text) throws IOException {
    int first = text.afterSpaces(0);
    return text.peek(first) == '[' && "{]".indexOf(text.peek(text.afterSpaces(first + 1))) >= 0;
  }

  private static Layout layoutOf(Text text) throws IOException {
    int first = text.afterSpaces(0);
    if (text.peek(first) == '[') {
      text.skip(first + 1);
      return Layout.ARRAY;
    }
    boolean isBraceAlone =
        text.peek(first) == '{' && text.endOfLine(first) < text.afterSpaces(first + 1);
    return isBraceAlone ? Layout.SPREAD : Layout.LINES;
  }

  boolean areLines() {
    return layout == Layout.LINES;
  }

  /** Moves the text to the next record, and gives its length or {@link Text#END}. */
  int next() throws IOException {
    return next(text::nextLine);
  }

  /** Where each line is a record, finds the next one in that way. */
  int next(Lines lines) throws IOException {
    if (layout == Layout.LINES) {
      text.skipLine(length);
      length = lines.next();
      return length;
    }
    boolean wasTooLong = length > Text.MAX_RECORD;
    text.skip(length);
    while (wasTooLong) {
      int part = scan();
      text.skip(part);
      wasTooLong = part > Text.MAX_RECORD;
    }
    length = startRecord() ? scan() : Text.END;
    return length;
  }

  /** Arrays may follow one another, as they do when files are joined. */
  private boolean startRecord() throws IOException {
    for (int c = text.peek(0); c != Text.END; c = text.peek(0)) {
      if (c == (layout == Layout.ARRAY ? ']' : '[')) {
        layout = layout == Layout.ARRAY ? Layout.SPREAD : Layout.ARRAY;
      } else if (c != ',' && !Text.isBlank(c)) {
        return true;
      }
      text.skip(1);
    }
    if (layout == Layout.ARRAY) {
      throw new IOException(
          "its array is still open on line " + text.line() + ", so rows may be missing");
    }
    return false;
  }

  /** Finds the end of a value. Past the limit it stops, and the next call goes on from there. */
  private int scan() throws IOException {
    int at = 0;
    for (int c = text.peek(0); c != Text.END && at <= Text.MAX_RECORD; c = text.peek(++at)) {
      if (isInString) {
        isInString = (isEscaped || c != '"') && !Text.isLineBreak(c);
        isEscaped = isInString && !isEscaped && c == '\\';
      } else if (c == '"') {
        isInString = true;
      } else if (c == '{' || c == '[') {
        depth++;
      } else if (depth > 0 && (c == '}' || c == ']') && --depth == 0) {
        return at + 1;
      } else if (depth == 0 && at > 0 && (c == ',' || c == ']' || Text.isLineBreak(c))) {
        return at;
      }
    }
    return at;
  }
}
