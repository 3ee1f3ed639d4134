package io.millrace.connector.http;

import io.millrace.api.Program.QueryInfo;
import io.millrace.api.Row;
import io.millrace.spi.EndpointOptions;
import io.millrace.spi.ResultFields;
import io.millrace.spi.Template;
import io.millrace.spi.Template.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** How rows become the body of a request. The content type decides how they are escaped. */
final class Bodies {
  private static final String ROWS = "{{rows}}";

  private final List<Function<Row, String>> writers = new ArrayList<>();
  private final String contentType;
  private final int batchSize;
  private final Syntax syntax;
  private final boolean areLines;
  private final String envelope;

  Bodies(EndpointOptions options, List<QueryInfo> queries) {
    String given = options.text("content_type", "application/json");
    String type = given.replaceFirst(";.*", "").strip().toLowerCase(Locale.ROOT);
    syntax = syntaxOf(type, options);
    areLines = syntax == Syntax.LINES || type.endsWith("ndjson");
    contentType =
        type.startsWith("text/") && !given.contains(";") ? given + "; charset=utf-8" : given;
    batchSize = options.number("batch", 1, 1, 1_000_000);
    envelope = options.text("envelope", ROWS);
    if (!envelope.contains(ROWS)) {
      throw options.wrong("envelope", "a text that holds " + ROWS);
    }
    for (ResultFields fields : ResultFields.of(queries)) {
      boolean isPlainJson = syntax == Syntax.JSON && options.find("body") == null;
      writers.add(isPlainJson ? fields::json : new Template(options, "body", syntax, fields)::fill);
    }
  }

  private static Syntax syntaxOf(String type, EndpointOptions options) {
    if (type.endsWith("json")) {
      return Syntax.JSON;
    } else if (type.endsWith("xml")) {
      return Syntax.XML;
    } else if (type.equals("application/x-www-form-urlencoded")) {
      return Syntax.FORM;
    } else if (type.equals("text/plain")) {
      return Syntax.LINES;
    }
    throw options.wrong(
        "content_type",
        "a type for which rows can be escaped: JSON, application/x-ndjson, XML,"
            + " application/x-www-form-urlencoded or text/plain");
  }

  String contentType() {
    return contentType;
  }

  int batchSize() {
    return batchSize;
  }

  String of(int query, Row row) {
    return writers.get(query).apply(row);
  }

  /** A service that is sent batches of JSON gets an array, even of one row. */
  String join(List<String> rows) {
    String joined;
    if (areLines) {
      joined = String.join("\n", rows) + "\n";
    } else if (syntax == Syntax.JSON && batchSize > 1) {
      joined = "[" + String.join(",", rows) + "]";
    } else {
      joined = String.join(syntax == Syntax.FORM ? "&" : "\n", rows);
    }
    return envelope.replace(ROWS, joined);
  }
}
