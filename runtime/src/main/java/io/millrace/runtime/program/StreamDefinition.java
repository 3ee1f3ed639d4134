package io.millrace.runtime.program;

import static java.util.Objects.requireNonNullElse;

import io.millrace.api.Column;
import io.millrace.api.DeploymentException;
import io.millrace.api.Endpoint;
import io.millrace.api.Type;
import io.millrace.runtime.checkpoint.Fingerprint;
import io.millrace.runtime.row.Layout;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An input: a stream, a relation or a table.
 *
 * @param timeColumn where the timing is {@link Timing#EVENT}
 * @param timeExpression the text of a TIME BY that is no plain column; its value is then the last
 *     column, which only its {@link Derivation} fills and * leaves out
 * @param lateness null if none was declared
 * @param refresh how often a table is read again; 0 for never
 */
public record StreamDefinition(
    String name,
    Kind kind,
    List<ColumnDefinition> fields,
    Timing timing,
    int timeColumn,
    @Nullable String timeExpression,
    @Nullable Long lateness,
    Disorder disorder,
    long refresh,
    @Nullable Endpoint from) {

  /** The row's line in its file, or its number. It follows the declared columns. */
  public static final Column POSITION = Column.notNull("_position", Type.BIGINT);

  /** Every rejection of an engine, with processing time. A program may declare the name anew. */
  public static final StreamDefinition REJECTED_ROWS =
      new StreamDefinition(
          "rejected_rows",
          Kind.STREAM,
          Stream.of(
                  Column.notNull("source", Type.VARCHAR),
                  Column.notNull("position", Type.BIGINT),
                  Column.of("query", Type.VARCHAR),
                  Column.notNull("reason", Type.VARCHAR),
                  Column.notNull("detail", Type.VARCHAR),
                  Column.notNull("raw", Type.VARCHAR))
              .map(ColumnDefinition::plain)
              .toList(),
          Timing.ARRIVAL,
          -1,
          null,
          null,
          Disorder.DEFAULT,
          0,
          null);

  public enum Kind {
    STREAM,
    RELATION,
    TABLE
  }

  public enum Timing {
    EVENT,
    /** TIME BY ARRIVAL. */
    ARRIVAL,
    /** No TIME BY: a stream is stamped on arrival, and a relation changes at once. */
    NONE
  }

  /** A column, and how to read it from outside data. */
  public record ColumnDefinition(
      Column column, boolean isKey, @Nullable String path, List<String> formats, String zone) {
    public static ColumnDefinition plain(Column column) {
      return new ColumnDefinition(column, false, null, List.of(), "UTC");
    }
  }

  public List<Column> columns() {
    return fields.stream().map(ColumnDefinition::column).toList();
  }

  /** The columns that senders and sources fill. */
  public List<Column> sentColumns() {
    return columns().subList(0, fields.size() - (timeExpression == null ? 0 : 1));
  }

  /** Whether it is the time column, or the text of the TIME BY has its name. */
  public boolean givesTime(int column) {
    String name = Pattern.quote(fields.get(column).column().name());
    return column == timeColumn
        || (timeExpression != null
            && Pattern.compile("(?iU)(?<!\\w)" + name + "(?!\\w)").matcher(timeExpression).find());
  }

  /** How the engine hands its rows to queries. */
  public Layout layout() {
    return Layout.of(Stream.concat(columns().stream(), Stream.of(POSITION)).toList());
  }

  /** Whether its rows have no time of their own. */
  public boolean isTimeless() {
    return kind != Kind.STREAM && timing == Timing.NONE;
  }

  /** The same rows under another name. */
  public StreamDefinition named(String other) {
    return new StreamDefinition(
        other, kind, fields, timing, timeColumn, timeExpression, lateness, disorder, refresh, from);
  }

  /** With other rules for rows that are out of order, if it has event time. */
  public StreamDefinition withDisorder(long newLateness, Disorder newDisorder) {
    return timing != Timing.EVENT
        ? this
        : new StreamDefinition(
            name,
            kind,
            fields,
            timing,
            timeColumn,
            timeExpression,
            newLateness,
            newDisorder,
            refresh,
            from);
  }

  /** Throws DeploymentException if such a source cannot give it its rows. */
  public void requireFit(boolean isLive, List<QueryDefinition> readers) {
    for (QueryDefinition query : readers) {
      if (timing == Timing.NONE && !isTimeless() && query.hasTimeWindow()) {
        throw new DeploymentException(
            "query %s has a time window, and %s has no time: add TIME BY <column> to the stream, or"
                    .formatted(query.name(), name)
                + " TIME BY ARRIVAL to time rows as they are read");
      }
    }
    if (isLive && isTimeless()) {
      throw new DeploymentException(
          name + " is loaded before any stream is read, so it needs a source that ends");
    }
    if (isLive && timing == Timing.EVENT && lateness == null) {
      throw new DeploymentException(
          "%s is read from a live source, so it must say how far out of order its rows may be: add"
                  .formatted(name)
              + " a LATENESS clause, or LATENESS 0 SECONDS if they come in order");
    }
  }

  /** As a later program sees it, which is not to read its source again. */
  public StreamDefinition withoutEndpoint() {
    return new StreamDefinition(
        name, kind, fields, timing, timeColumn, timeExpression, lateness, disorder, refresh, null);
  }

  /** Covers what gives its rows their time and their identity, without which no state is kept. */
  public Fingerprint fingerprint() {
    String time =
        timing != Timing.EVENT
            ? ""
            : requireNonNullElse(timeExpression, fields.get(timeColumn).column().name());
    List<String> key =
        fields.stream()
            .filter(ColumnDefinition::isKey)
            .map(field -> field.column().name().toLowerCase(Locale.ROOT))
            .sorted()
            .toList();
    return Fingerprint.of(kind, isTimeless(), time.toLowerCase(Locale.ROOT), key);
  }
}
