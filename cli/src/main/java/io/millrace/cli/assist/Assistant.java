package io.millrace.cli.assist;

import static java.util.stream.Collectors.joining;

import io.millrace.api.Column;
import io.millrace.api.Type;
import io.millrace.cli.assist.Suggestion.Kind;
import io.millrace.cli.assist.Surroundings.Member;
import io.millrace.compiler.CqlCompiler;
import io.millrace.compiler.bind.Outline;
import io.millrace.compiler.bind.Outline.Item;
import io.millrace.grammar.Lexeme;
import io.millrace.grammar.tree.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers questions about one text, which may be unfinished. Offsets count code points. */
public final class Assistant {
  /** What can stand in place of the text of the span, which ends at the cursor. */
  public record Completion(Span replaced, List<Suggestion> suggestions) {}

  /** What the word at the span is. */
  public record Description(Span span, String text) {}

  private final int[] text;
  private final List<Lexeme> words = new ArrayList<>();
  private final Outline outline;

  public Assistant(String source) {
    text = source.codePoints().toArray();
    int[] separated = text.clone();
    Lexeme last = new Lexeme(Lexeme.Kind.SYMBOL, new Span(0, 0), ";");
    for (Lexeme word : Lexeme.of(source)) {
      int start = word.span().start();
      // A statement that is being typed must not swallow the next one. No offset changes.
      if (word.is("CREATE") && !last.is(";") && last.span().end() < start) {
        Arrays.fill(separated, last.span().end(), start, ' ');
        separated[start - 1] = ';';
        words.add(new Lexeme(Lexeme.Kind.SYMBOL, new Span(start - 1, start), ";"));
      } else if (word.is("\"")) {
        separated[start] = ' ';
      }
      words.add(word);
      last = word;
    }
    outline = CqlCompiler.outline(new String(separated, 0, separated.length));
  }

  /** Functions and keywords are many, so they wait for a first letter if there is anything else. */
  public Completion complete(int offset) {
    Surroundings here = new Surroundings(outline, words, offset);
    int index = here.countBefore(offset);
    Lexeme last = here.word(index - 1);
    boolean isInWord =
        index > 0
            && last.span().end() >= offset
            && (last.kind() != Lexeme.Kind.SYMBOL || last.is("\""));
    if (isInWord ? !isWord(last) && !last.is("\"") : isInComment(offset)) {
      return new Completion(new Span(offset, offset), List.of());
    }
    index -= isInWord ? 1 : 0;
    index -= isInWord && here.word(index - 1).is("\"") ? 1 : 0;
    int start = isInWord ? here.word(index).span().start() : offset;
    String prefix = bare(new String(text, start, offset - start));
    Set<String> seen = new HashSet<>();
    List<Suggestion> found =
        candidates(here, index)
            .filter(each -> bare(each.text()).startsWith(prefix))
            .filter(each -> seen.add(bare(each.text())))
            .toList();
    List<Suggestion> names =
        found.stream().filter(each -> each.kind().compareTo(Kind.FUNCTION) < 0).toList();
    return new Completion(
        new Span(start, offset), prefix.isEmpty() && !names.isEmpty() ? names : found);
  }

  private static boolean isWord(Lexeme word) {
    return word.isName() || word.kind() == Lexeme.Kind.RESERVED;
  }

  private static String bare(String name) {
    return name.replace("\"", "").toLowerCase(Locale.ROOT);
  }

  /** A letter here would be no word. */
  private boolean isInComment(int offset) {
    List<Lexeme> before = Lexeme.of(new String(text, 0, offset) + " x");
    return before.isEmpty() || before.getLast().span().start() <= offset;
  }

  private Stream<Suggestion> candidates(Surroundings here, int index) {
    Stream<Suggestion> keywords =
        Lexeme.keywords().stream().map(word -> new Suggestion(word, Kind.KEYWORD, ""));
    if (index == 0) {
      return keywords.filter(word -> word.text().matches("CREATE|SELECT|[IDR]STREAM|WITH|SET"));
    } else if (here.isTypeAt(index)) {
      return Stream.of(Type.Kind.values()).map(type -> new Suggestion(type.name(), Kind.TYPE, ""));
    } else if (here.isSourceAt(index)) {
      return Stream.concat(
          here.withNames().stream().map(name -> new Suggestion(name.text(), Kind.SOURCE, "")),
          outline.sources().stream().map(item -> named(item, Kind.SOURCE)));
    }
    Stream<Suggestion> columns = here.membersAt(index).stream().map(Assistant::suggestion);
    return here.word(index - 1).is(".")
        ? columns
        : Stream.of(columns, implicit(here, index), functions(), keywords).flatMap(each -> each);
  }

  private static Stream<Suggestion> implicit(Surroundings here, int index) {
    Stream<String> times =
        here.hasReportingWindow()
            ? Stream.of("window_start", "window_end")
            : Stream.of("ELEMENT_TIME");
    return Stream.concat(
        here.ownNames().stream()
            .filter(name -> !name.equals(here.word(index)))
            .map(name -> new Suggestion(name.text(), Kind.COLUMN, "")),
        times.map(name -> new Suggestion(name, Kind.COLUMN, Type.TIMESTAMP.toString())));
  }

  private Stream<Suggestion> functions() {
    return Stream.concat(
        outline.functions().stream().map(item -> named(item, Kind.FUNCTION)),
        Outline.builtIns().stream().map(name -> new Suggestion(name, Kind.FUNCTION, "")));
  }

  private static Suggestion named(Item item, Kind kind) {
    return new Suggestion(Lexeme.spell(item.name().text()), kind, item.kind());
  }

  private static Suggestion suggestion(Member member) {
    return new Suggestion(
        Lexeme.spell(member.column().name()), Kind.COLUMN, member.column().type().toString());
  }

  /** The type of the column or the call at the offset, or the columns of the source. */
  public Optional<Description> describe(int offset) {
    Surroundings here = new Surroundings(outline, words, offset);
    int index = indexAt(here, offset);
    Lexeme word = here.word(index);
    String description = isWord(word) ? describe(here, index) : "";
    return description.isEmpty()
        ? Optional.empty()
        : Optional.of(new Description(word.span(), description));
  }

  private String describe(Surroundings here, int index) {
    Lexeme word = here.word(index);
    Item source = sourceAt(here, index);
    if (source != null) {
      return signature(source);
    } else if (here.word(index + 1).is("(")) {
      String result =
          typeOf(span -> span.start() == word.span().start())
              .map(type -> word.text() + "(...): " + type)
              .orElse("");
      String forms =
          function(word)
              .map(item -> excerpt(item.statement()))
              .orElse(Outline.signatures(bare(word.text())));
      return (result + "\n" + forms).strip();
    }
    return typeOf(span -> span.end() == word.span().end())
        .or(() -> ownColumn(word).map(Column::type))
        .or(() -> member(here, index).map(member -> member.column().type()))
        .filter(type -> word.isName())
        .map(type -> word.text() + ": " + type)
        .orElse("");
  }

  /** Such as "STREAM s (ts TIMESTAMP NOT NULL, v INT)". */
  private static String signature(Item source) {
    return source.columns().stream()
        .map(Column::toString)
        .collect(joining(", ", source.kind() + " " + source.name() + " (", ")"));
  }

  /** A line for each declaration. */
  public List<String> declarations() {
    return Stream.concat(
            outline.sources().stream().map(Assistant::signature),
            outline.functions().stream().map(item -> item.kind() + " " + item.name()))
        .toList();
  }

  private String excerpt(Span span) {
    return new String(text, span.start(), span.end() - span.start());
  }

  /** Of the shortest term with such a place. */
  private Optional<Type> typeOf(Predicate<Span> place) {
    return outline.types().keySet().stream()
        .filter(place)
        .min(Comparator.comparingInt(span -> span.end() - span.start()))
        .map(outline.types()::get);
  }

  private Optional<Column> ownColumn(Lexeme word) {
    return outline.sources().stream()
        .filter(item -> contains(item.statement(), word))
        .flatMap(item -> item.columns().stream())
        .filter(column -> word.names(column.name()))
        .findFirst();
  }

  /** Where the name at the offset is declared. */
  public Optional<Span> definition(int offset) {
    Surroundings here = new Surroundings(outline, words, offset);
    int index = indexAt(here, offset);
    Lexeme word = here.word(index);
    Optional<Span> own =
        here.ownNames().stream()
            .filter(name -> word.names(name.name()))
            .map(Lexeme::span)
            .findFirst();
    Item source = sourceAt(here, index);
    if (source != null) {
      return Optional.of(source.name().span());
    } else if (here.word(index + 1).is("(")) {
      return function(word).map(item -> item.name().span());
    }
    return here.isSourceAt(index) ? own : member(here, index).map(this::place).or(() -> own);
  }

  /** Where its declaration names it with AS, or else first names it. */
  private Span place(Member member) {
    Item owner = member.owner();
    List<Lexeme> body =
        words.stream()
            .filter(word ->
                contains(owner.statement(), word)
                    && word.span().start() > owner.name().span().start())
            .toList();
    return IntStream.range(1, body.size())
        .filter(i -> body.get(i).names(member.column().name()))
        .boxed()
        .min(Comparator.comparing(i -> !body.get(i - 1).is("AS")))
        .map(i -> body.get(i).span())
        .orElse(owner.name().span());
  }

  private static boolean contains(Span span, Lexeme word) {
    return span.start() <= word.span().start() && word.span().end() <= span.end();
  }

  /** The word under the cursor, or else the one that ends at it; -1 if there is neither. */
  private static int indexAt(Surroundings here, int offset) {
    int index = here.countBefore(offset + 1) - 1;
    index -= isWord(here.word(index)) ? 0 : 1;
    return here.word(index).span().end() >= offset ? index : -1;
  }

  private static @Nullable Item sourceAt(Surroundings here, int index) {
    Lexeme word = here.word(index);
    if (here.isSourceAt(index) || (index == 2 && here.word(0).is("CREATE"))) {
      return here.withNames().stream().anyMatch(name -> word.names(name.name()))
          ? null
          : here.source(word.name());
    }
    return here.word(index + 1).is(".") && !here.word(index - 1).is(".")
        ? here.aliased(word.name())
        : null;
  }

  private Optional<Item> function(Lexeme word) {
    return outline.functions().stream().filter(item -> word.names(item.name().text())).findAny();
  }

  private static Optional<Member> member(Surroundings here, int index) {
    return here.membersAt(index).stream()
        .filter(member -> here.word(index).names(member.column().name()))
        .findFirst();
  }
}
