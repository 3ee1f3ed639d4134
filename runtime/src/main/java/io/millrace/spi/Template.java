package io.millrace.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.api.DeploymentException;
import io.millrace.api.Row;
import io.millrace.api.Type;
import io.millrace.runtime.text.JsonText;
import io.millrace.runtime.text.Printable;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An option's text in which <code>{{name}}</code> stands for a field of a row. What a row holds is
 * escaped for the syntax around it, so it can never become part of that syntax.
 */
public final class Template {
  private static final Pattern PLACE = Pattern.compile("\\{\\{([^{}\"]+)}}");

  /** The syntax of the text. NULL is nothing, except where JSON expects a value. */
  public enum Syntax {
    /** Between quotes a field is escaped text, and elsewhere a whole value. */
    JSON,
    /** A form's body: fields are percent-encoded. */
    FORM,
    /** Markup: fields may stand between tags, or in a quoted attribute. */
    XML,
    /** Lines: a line break in a field is spelt {@code \n}, and so on for other controls. */
    LINES,
    /** Text for people, with no syntax. */
    PROSE
  }

  private final List<Function<Row, String>> pieces = new ArrayList<>();

  /** Whether the JSON so far has opened a string, and whether it ends in an escape. */
  private boolean isInString;

  private boolean isEscaped;

  /**
   * Reads the template in an option.
   *
   * @throws DeploymentException if it names a field that the rows lack
   */
  public Template(EndpointOptions options, String option, Syntax syntax, ResultFields fields) {
    String text = options.text(option);
    Matcher place = PLACE.matcher(text);
    int end = 0;
    for (; place.find(); end = place.end()) {
      addLiteral(text.substring(end, place.start()));
      int field = fields.indexOf(place.group(1).strip(), "the option " + option + " names");
      if (syntax == Syntax.JSON && isEscaped) {
        throw options.wrong(option, "JSON with no backslash just before a {{column}}");
      } else if (syntax == Syntax.JSON && !isInString) {
        pieces.add(row -> fields.json(row, field));
      } else {
        pieces.add(row -> escape(Objects.requireNonNullElse(fields.text(row, field), ""), syntax));
      }
    }
    addLiteral(text.substring(end));
    if (syntax == Syntax.JSON && isInString) {
      throw options.wrong(option, "JSON in which every string is closed");
    }
  }

  private void addLiteral(String text) {
    pieces.add(row -> text);
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      isInString ^= c == '"' && !isEscaped;
      isEscaped = c == '\\' && !isEscaped;
    }
  }

  /** The text for a row. */
  public String fill(Row row) {
    StringBuilder text = new StringBuilder();
    pieces.forEach(piece -> text.append(piece.apply(row)));
    return text.toString();
  }

  private static String escape(String text, Syntax syntax) {
    return switch (syntax) {
      case JSON -> {
        String quoted = JsonText.of(Type.VARCHAR, text);
        yield quoted.substring(1, quoted.length() - 1);
      }
      case FORM -> URLEncoder.encode(text, UTF_8);
      case XML -> Printable.escape(entities(text));
      case LINES -> Printable.escape(text);
      case PROSE -> text;
    };
  }

  private static String entities(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if ("&<>\"'\t\r\n".indexOf(c) >= 0) {
        escaped.append("&#").append((int) c).append(';');
      } else {
        escaped.append(c);
      }
    }
    return escaped.toString();
  }
}
