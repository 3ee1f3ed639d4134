package io.millrace.compiler.bind;

import io.millrace.compiler.plan.Symbol;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.Spelling;
import io.millrace.grammar.tree.TextException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The columns that an expression can name: those of its FROM clause, then those of outer queries.
 */
record Scope(List<Field> fields, @Nullable Scope outer) {
  private static final int MOST_LISTED = 12;

  /** Null if this FROM clause has no such column. */
  @Nullable Field own(@Nullable Name source, Name name) {
    List<Field> found =
        fields.stream()
            .filter(field -> name.is(field.name()))
            .filter(field ->
                source == null ? field.reach() != Field.Reach.BY_SOURCE : isFrom(field, source))
            .toList();
    if (found.size() > 1 && found.getLast().reach() == Field.Reach.WINDOW && source == null) {
      return found.getLast();
    } else if (found.size() > 1) {
      String advice =
          Objects.equals(found.get(0).source(), found.get(1).source())
              ? "give the columns different names with AS"
              : "write " + found.get(0) + " or " + found.get(1);
      throw new TextException(name.span(), "`" + name + "` is ambiguous; " + advice);
    }
    return found.isEmpty() ? null : found.get(0);
  }

  private static boolean isFrom(Field field, Name source) {
    return field.source() != null && source.is(field.source());
  }

  @Nullable Field find(Name name) {
    Field own = own(null, name);
    return own != null || outer == null ? own : outer.find(name);
  }

  /** The columns of the nearest FROM item of this name; none if there is no such item. */
  List<Field> of(Name source) {
    List<Field> own =
        new ArrayList<>(fields.stream().filter(field -> isFrom(field, source)).toList());
    if (own.isEmpty()) {
      return outer == null ? own : outer.of(source);
    }
    for (Field field : fields) {
      if (field.reach() == Field.Reach.WINDOW
          && own.stream().noneMatch(other -> other.name().equalsIgnoreCase(field.name()))) {
        own.add(field.in(source.text()));
      }
    }
    return own;
  }

  boolean isOuter(Symbol symbol) {
    return outer != null
        && (outer.fields.stream().anyMatch(field -> field.symbol().equals(symbol))
            || outer.isOuter(symbol));
  }

  List<String> sources() {
    return fields.stream().map(Field::source).filter(Objects::nonNull).distinct().toList();
  }

  TextException noColumn(Name name) {
    if (name.is(Windows.ELEMENT_TIME)) {
      return new TextException(name.span(), "only the rows of a stream have an ELEMENT_TIME");
    } else if (name.is(Reported.START) || name.is(Reported.END) || name.is("window_date")) {
      return new TextException(
          name.span(), "only a SELECT over TUMBLE, HOP or SESSION has " + name);
    }
    ForeignNames.refuseColumn(name);
    List<String> names =
        fields.stream()
            .filter(field -> field.reach() != Field.Reach.BY_NAME && !field.name().isEmpty())
            .map(Field::name)
            .distinct()
            .toList();
    return noColumn(
        name, sources().isEmpty() ? "" : " in " + String.join(" or ", sources()), names);
  }

  static TextException noColumn(Name name, String place, List<String> names) {
    String advice = Spelling.suggestion(name.text(), names);
    boolean isQuoted =
        name.span().end() - name.span().start()
            > name.text().codePointCount(0, name.text().length());
    if (advice.isEmpty() && isQuoted) {
      advice = "; text takes 'single' quotes";
    } else if (advice.isEmpty() && !names.isEmpty() && names.size() <= MOST_LISTED) {
      advice = "; the columns are " + String.join(", ", names);
    }
    return new TextException(name.span(), "no column `" + name + "`" + place + advice);
  }

  TextException noSource(Name name) {
    String advice = sources().isEmpty() ? "" : "; FROM has " + String.join(", ", sources());
    return new TextException(name.span(), "no `" + name + "` in FROM" + advice);
  }
}
