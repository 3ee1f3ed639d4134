package io.millrace.compiler.bind;

import static java.util.stream.Collectors.toSet;

import io.millrace.api.Column;
import io.millrace.api.Endpoint;
import io.millrace.api.OnLate;
import io.millrace.api.Type;
import io.millrace.compiler.function.Coercions;
import io.millrace.grammar.tree.Amount;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.Statement;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.program.Disorder;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.program.StreamDefinition.ColumnDefinition;
import io.millrace.runtime.program.StreamDefinition.Kind;
import io.millrace.runtime.program.StreamDefinition.Timing;
import io.millrace.runtime.text.TimestampFormat;
import io.millrace.runtime.value.ValueException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds CREATE STREAM, RELATION and TABLE. */
final class Inputs {
  private Inputs() {}

  static StreamDefinition define(
      Statement.CreateInput input, String zone, Derivations derivations) {
    Kind kind = Kind.valueOf(input.kind());
    List<Name> names = input.columns().stream().map(Statement.ColumnSpec::name).toList();
    Budget.checkColumns(names.size(), input.name().span());
    Types.checkUnique(names);
    Set<Integer> key =
        input.primaryKey().stream().map(name -> position(name, input)).collect(toSet());
    if (kind == Kind.STREAM && !key.isEmpty()) {
      throw new TextException(
          input.primaryKey().get(0).span(),
          "a stream has no PRIMARY KEY; declare a RELATION, or read it with [PARTITION BY key ROWS 1]");
    }
    Timing timing = timing(input, kind);
    Expression timeBy = timing == Timing.EVENT ? input.timing().timeBy() : null;
    int time =
        timeBy instanceof Expression.Identifier column ? timeColumn(column.name(), input) : -1;
    List<ColumnDefinition> columns = new ArrayList<>();
    for (Statement.ColumnSpec spec : input.columns()) {
      columns.add(column(spec, key.contains(columns.size()), columns.size() == time, zone));
    }
    Statement.Timing clauses = input.timing();
    if (timeBy == null) {
      checkUntimed(clauses);
    }
    Long lateness = clauses.lateness() == null ? null : Amounts.ticks(clauses.lateness(), 0);
    Disorder disorder =
        disorder(clauses, names.stream().map(Name::text).toList(), input.name().text());
    long refresh = refresh(input, kind);
    return timeBy == null || time >= 0
        ? new StreamDefinition(
            input.name().text(),
            kind,
            columns,
            timing,
            time,
            null,
            lateness,
            disorder,
            refresh,
            endpoint(input.from()))
        : derivations.computed(
            columns,
            timeBy,
            (fields, text) ->
                new StreamDefinition(
                    input.name().text(),
                    kind,
                    fields,
                    timing,
                    columns.size(),
                    text,
                    lateness,
                    disorder,
                    refresh,
                    endpoint(input.from())));
  }

  static void checkUntimed(Statement.Timing clauses) {
    Span place = clauses.needsEventTime().orElse(null);
    if (place != null) {
      throw new TextException(
          place,
          (clauses.lateness() == null ? "this" : "LATENESS")
              + " needs event time; add TIME BY and a TIMESTAMP column");
    }
  }

  static Disorder disorder(Statement.Timing clauses, List<String> columns, String stream) {
    Name onLate = clauses.onLate();

    return new Disorder(
        clauses.per() == null ? -1 : position(clauses.per(), columns, stream),
        clauses.idleAfter() == null ? 0 : Amounts.ticks(clauses.idleAfter(), 1),
        clauses.maxAhead() == null ? null : Amounts.ticks(clauses.maxAhead(), 0),
        clauses.maxJump() == null ? 0 : Amounts.ticks(clauses.maxJump(), 1),
        onLate == null ? OnLate.REJECT : OnLate.valueOf(onLate.text().toUpperCase(Locale.ROOT)));
  }

  static @Nullable Endpoint endpoint(Statement.@Nullable Address address) {
    return address == null
        ? null
        : new Endpoint(address.connector().lowerCase(), address.address(), address.options());
  }

  private static ColumnDefinition column(
      Statement.ColumnSpec spec, boolean isKey, boolean isTime, String fileZone) {
    Type type = Types.of(spec.type());
    String zone = spec.zone() == null ? fileZone : Literals.zone(spec.zone());
    for (Expression.Literal format : spec.formats()) {
      if (!hasTime(type)) {
        throw new TextException(
            format.span(), "FORMAT is for TIMESTAMP and DATE columns, and this is " + type);
      }
      try {
        TimestampFormat.of(List.of(format.text()), ZoneId.of(zone));
      } catch (IllegalArgumentException | ValueException e) {
        throw new TextException(format.span(), String.valueOf(e.getMessage()));
      }
    }
    Column column = new Column(spec.name().text(), type, !(spec.notNull() || isKey || isTime));
    return new ColumnDefinition(
        column,
        isKey,
        spec.path(),
        spec.formats().stream().map(Expression.Literal::text).toList(),
        zone);
  }

  private static boolean hasTime(Type type) {
    return type.equals(Type.TIMESTAMP)
        || type.equals(Type.DATE)
        || type.members().stream().anyMatch(member -> hasTime(member.type()));
  }

  private static Timing timing(Statement.CreateInput input, Kind kind) {
    Expression timeBy = input.timing().timeBy();
    if (timeBy == null) {
      return Timing.NONE;
    } else if (kind == Kind.TABLE) {
      throw new TextException(
          timeBy.span(), "a TABLE has no time; declare a RELATION if its rows change over time");
    }
    boolean isArrival =
        timeBy instanceof Expression.Identifier word
            && word.name().is("arrival")
            && input.columns().stream().noneMatch(column -> column.name().is("arrival"));
    return isArrival ? Timing.ARRIVAL : Timing.EVENT;
  }

  private static int timeColumn(Name name, Statement.CreateInput input) {
    int position = position(name, input);
    Type type = Types.of(input.columns().get(position).type());
    if (!type.equals(Type.TIMESTAMP) && !type.equals(Type.DATE)) {
      throw new TextException(
          name.span(),
          "the time column is %s; declare it `%s TIMESTAMP`%s"
              .formatted(
                  type,
                  name,
                  Coercions.isNumber(type)
                      ? ", with FORMAT 'epoch_seconds' or 'epoch_millis'"
                      : ""));
    }
    return position;
  }

  private static int position(Name name, Statement.CreateInput input) {
    return position(
        name,
        input.columns().stream().map(column -> column.name().text()).toList(),
        input.name().text());
  }

  private static int position(Name name, List<String> names, String stream) {
    return IntStream.range(0, names.size())
        .filter(i -> name.is(names.get(i)))
        .findAny()
        .orElseThrow(() -> Scope.noColumn(name, " in " + stream, names));
  }

  private static long refresh(Statement.CreateInput input, Kind kind) {
    Amount refresh = input.refresh();
    if (refresh != null && kind != Kind.TABLE) {
      throw new TextException(refresh.span(), "only a TABLE is read again; remove REFRESH EVERY");
    }
    return refresh == null ? 0 : Amounts.ticks(refresh, 1);
  }
}
