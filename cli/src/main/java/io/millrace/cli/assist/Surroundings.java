package io.millrace.cli.assist;

import io.millrace.api.Column;
import io.millrace.api.Type;
import io.millrace.compiler.bind.Outline;
import io.millrace.compiler.bind.Outline.Item;
import io.millrace.grammar.Lexeme;
import io.millrace.grammar.tree.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The statement around a place, and the columns that it can name. It is judged by its words alone,
 * since a statement that is being typed seldom parses.
 */
final class Surroundings {
  /** A column, and the declaration that has it. */
  record Member(Item owner, Column column) {}

  private static final Lexeme NOTHING = new Lexeme(Lexeme.Kind.SYMBOL, new Span(0, 0), "");

  private final Outline outline;
  private final List<Lexeme> words;

  /** The sources that the statement reads, under their aliases and their own names. */
  private final Map<String, Item> read = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  Surroundings(Outline outline, List<Lexeme> all, int offset) {
    this.outline = outline;
    int start = 0;
    int end = 0;
    for (; end < all.size(); end++) {
      if (all.get(end).is(";") && all.get(end).span().start() >= offset) {
        break;
      }
      start = all.get(end).is(";") ? end + 1 : start;
    }
    words = all.subList(start, end);
    for (int i = 0; i < words.size(); i++) {
      Item source = isSourceAt(i) ? source(word(i).name()) : null;
      if (source != null) {
        read.putIfAbsent(source.name().text(), source);
        Lexeme alias = word(aliasAfter(i));
        if (alias.isName()) {
          read.put(alias.name(), source);
        }
      }
    }
  }

  /** An empty symbol beyond the ends. */
  Lexeme word(int index) {
    return index < 0 || index >= words.size() ? NOTHING : words.get(index);
  }

  /** How many of the statement's words start before the offset. */
  int countBefore(int offset) {
    return (int) words.stream().filter(word -> word.span().start() < offset).count();
  }

  @Nullable Item source(String name) {
    return outline.sources().stream().filter(item -> item.name().is(name)).findAny().orElse(null);
  }

  /** The source that an alias or a name stands for here. */
  @Nullable Item aliased(String name) {
    return read.get(name);
  }

  /** Whether the word at this index is where the name of a source belongs. */
  boolean isSourceAt(int index) {
    Lexeme before = word(index - 1);
    if (before.is("FROM")) {
      return !word(index - 2).is("DISTINCT") && !word(index - 4).is("EXTRACT") && !declaresInput();
    }
    return before.is("JOIN")
        || (before.is("STREAM") && !word(index - 2).is("CREATE"))
        || (before.is("(") && word(index - 2).is("SHIFT"))
        || (before.is(",") && isInFrom(index));
  }

  private boolean isInFrom(int index) {
    int depth = 0;
    for (int i = index - 1; i >= 0 && depth >= 0; i--) {
      depth -= nesting(word(i));
      if (depth == 0 && Stream.of("SELECT", "WHERE", "BY", "FROM").anyMatch(word(i)::is)) {
        return word(i).is("FROM");
      }
    }
    return false;
  }

  boolean isTypeAt(int index) {
    boolean followsColumn =
        word(index - 1).isName() && (word(index - 2).is("(") || word(index - 2).is(","));
    return word(index - 1).is("::")
        || word(index - 1).is("RETURNS")
        || (declaresInput() && followsColumn);
  }

  private boolean declaresInput() {
    return word(0).is("CREATE") && Stream.of("STREAM", "RELATION", "TABLE").anyMatch(word(1)::is);
  }

  private static int nesting(Lexeme word) {
    return word.is("(") || word.is("[") ? 1 : word.is(")") || word.is("]") ? -1 : 0;
  }

  private int aliasAfter(int source) {
    int next = source + 1;
    if (word(next).is("FOR")) {
      next += "FOR SYSTEM_TIME AS OF x".split(" ").length;
      next += word(next).is(".") ? 2 : 0;
    }
    if (word(next).is("[")) {
      for (int depth = nesting(word(next++)); depth > 0 && next < words.size(); next++) {
        depth += nesting(word(next));
      }
    }
    return word(next).is("AS") ? next + 1 : next;
  }

  /**
   * The columns that the word at this index can name. Before FROM is written, those are the columns
   * of every source; after a dot that follows no source, as in a pattern, of every source read.
   */
  List<Member> membersAt(int index) {
    Collection<Item> owners = read.isEmpty() ? outline.sources() : read.values();
    List<Member> all = members(owners);
    if (!word(index - 1).is(".")) {
      return all;
    }
    Lexeme qualifier = word(index - 2);
    Item source = read.getOrDefault(qualifier.name(), source(qualifier.name()));
    if (source != null && !word(index - 3).is(".")) {
      return members(List.of(source));
    }
    for (Member row : membersAt(index - 2)) {
      if (qualifier.names(row.column().name()) && row.column().type().kind() == Type.Kind.ROW) {
        return row.column().type().members().stream()
            .map(field -> new Member(row.owner(), field))
            .toList();
      }
    }
    return all;
  }

  private static List<Member> members(Collection<Item> owners) {
    return owners.stream()
        .distinct()
        .flatMap(owner -> owner.columns().stream().map(column -> new Member(owner, column)))
        .toList();
  }

  /**
   * The names that the statement itself gives: to values, to sources, and to the queries of a WITH.
   */
  List<Lexeme> ownNames() {
    List<Lexeme> names = new ArrayList<>(withNames());
    for (int i = 0; i < words.size(); i++) {
      boolean isColumn = declaresInput() && isTypeAt(i + 1);
      if (word(i).isName() && (isColumn || (word(i - 1).is("AS") && !word(i + 1).is(")")))) {
        names.add(word(i));
      } else if (isSourceAt(i) && word(aliasAfter(i)).kind() == Lexeme.Kind.NAME) {
        names.add(word(aliasAfter(i)));
      }
    }
    return names;
  }

  List<Lexeme> withNames() {
    return IntStream.range(0, words.size())
        .filter(i -> word(i - 1).is("WITH") || (word(i - 1).is(",") && word(i + 2).is("(")))
        .filter(i -> word(i).isName() && word(i + 1).is("AS"))
        .mapToObj(this::word)
        .toList();
  }

  boolean hasReportingWindow() {
    return words.stream()
        .anyMatch(word -> word.is("TUMBLE") || word.is("HOP") || word.is("SESSION"));
  }
}
