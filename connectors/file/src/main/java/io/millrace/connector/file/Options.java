package io.millrace.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.api.DeploymentException;
import io.millrace.api.Endpoint;
import io.millrace.spi.EndpointOptions;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code WITH} options of an endpoint, checked. No message cites a value, which may be secret.
 *
 * @param format as given, or else by the file's name; null if neither says
 * @param delimiter null if it is to be found
 */
record Options(
    @Nullable FileFormat format,
    @Nullable Character delimiter,
    char quote,
    boolean header,
    Charset encoding,
    NumberStyle numbers,
    Set<String> nulls,
    boolean follow,
    boolean escapeFormulas) {
  /** As a delimiter, a space stands for any run of spaces and tabs. */
  static final char WHITESPACE = ' ';

  /** Not a character in Unicode, so text has no quotes of this kind. */
  private static final char NO_QUOTE = 0xFFFF;

  private static final List<String> OF_INPUTS =
      List.of(
          "format",
          "delimiter",
          "quote",
          "header",
          "encoding",
          "decimal",
          "grouping",
          "nulls",
          "follow");
  private static final List<String> OF_OUTPUTS =
      List.of("format", "delimiter", "header", "escape_formulas");

  /** For one of the endpoint's files. */
  static Options forInput(Endpoint endpoint, Path file) {
    Given given = new Given(new EndpointOptions(endpoint, OF_INPUTS));
    Options options = given.check(file.toString());
    if (options.format == FileFormat.TABLE) {
      throw given.wrong("format", "csv, tsv, jsonl or json");
    }
    return options;
  }

  static Options forOutput(Endpoint endpoint) {
    Given given = new Given(new EndpointOptions(endpoint, OF_OUTPUTS));
    Options options = given.check(endpoint.address());
    if (Objects.equals(options.delimiter, WHITESPACE)) {
      throw given.wrong("delimiter", "'tab' or one character that is not a space");
    }
    return options;
  }

  /** Looks at the start of the text if it must. */
  FileFormat formatOf(Text text) throws IOException {
    if (format != null) {
      return format;
    }
    return JsonRecords.isJson(text) ? FileFormat.JSON : FileFormat.CSV;
  }

  /** The delimiter to take where nothing speaks for another. */
  char usualDelimiter() {
    if (delimiter != null) {
      return delimiter;
    }
    return format == FileFormat.TSV ? '\t' : numbers.decimal() == ',' ? ';' : ',';
  }

  private record Given(EndpointOptions options) {
    Options check(String file) {
      Character delimiter = delimiter();
      char quote = word("quote").equals("none") ? NO_QUOTE : mark("quote", '"');
      if (quote == WHITESPACE || ",;|\t".indexOf(quote) >= 0 || Objects.equals(delimiter, quote)) {
        throw wrong("quote", "'none' or one character that is not a delimiter");
      }
      return new Options(
          format(file),
          delimiter,
          quote,
          options.flag("header", true),
          encoding(),
          numbers(),
          nulls(),
          options.flag("follow", false),
          options.flag("escape_formulas", true));
    }

    private @Nullable FileFormat format(String file) {
      if (!has("format")) {
        return FileFormat.ofFileName(file);
      }
      return Stream.of(FileFormat.values())
          .filter(format -> format.toString().equals(word("format")))
          .findAny()
          .orElseThrow(() -> wrong("format", "csv, tsv, jsonl, json or, for an output, table"));
    }

    private @Nullable Character delimiter() {
      return switch (word("delimiter")) {
        case "whitespace" -> WHITESPACE;
        case "tab", "\\t" -> '\t';
        default -> has("delimiter") ? (Character) mark("delimiter", ',') : null;
      };
    }

    private Charset encoding() {
      try {
        return has("encoding") ? Charset.forName(word("encoding").replace("n-1", "n1")) : UTF_8;
      } catch (IllegalArgumentException e) {
        throw wrong("encoding", "a name such as 'UTF-8', 'windows-1252' or 'UTF-16'");
      }
    }

    private NumberStyle numbers() {
      char decimal = mark("decimal", '.');
      char grouping = mark("grouping", NumberStyle.NO_GROUPING);
      if (grouping == decimal) {
        throw wrong("grouping", "another character than the option decimal, which is . by default");
      }
      return new NumberStyle(decimal, grouping);
    }

    private Set<String> nulls() {
      return Stream.of(options.text("nulls", "").split(","))
          .map(String::strip)
          .filter(text -> has("nulls"))
          .collect(Collectors.toUnmodifiableSet());
    }

    private char mark(String name, char otherwise) {
      String value = options.find(name);
      if (value == null) {
        return otherwise;
      }
      if (!value.matches("[^\\p{Alnum}\\r\\n]") || value.length() != 1) {
        throw wrong(name, "one character that is not a letter or a digit");
      }
      return value.charAt(0);
    }

    private boolean has(String name) {
      return options.find(name) != null;
    }

    private String word(String name) {
      return options.text(name, "").toLowerCase(Locale.ROOT);
    }

    DeploymentException wrong(String name, String expected) {
      return options.wrong(name, expected);
    }
  }
}
