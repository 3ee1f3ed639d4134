package io.millrace.grammar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.grammar.parser.CqlLexer;
import io.millrace.grammar.tree.TextException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/** Recognises the habits of other languages, which are listed in habits.txt. */
final class Habits {
  /** Only so many tokens on each side of a mistake are searched. */
  private static final int REACH = 40;

  private static final int LONGEST_WORD = 40;
  private static final List<Habit> HABITS = load();

  private record Habit(Pattern pattern, String fix) {}

  private Habits() {}

  private static List<Habit> load() {
    try (InputStream in = requireNonNull(Habits.class.getResourceAsStream("habits.txt"))) {
      List<String> lines =
          new String(in.readAllBytes(), UTF_8)
              .lines()
              .filter(line -> !line.isBlank() && !line.startsWith("//"))
              .toList();
      List<Habit> habits = new ArrayList<>();
      for (int i = 0; i < lines.size(); i += 2) {
        habits.add(
            new Habit(
                Pattern.compile("(?<= )(?:" + lines.get(i) + ")(?= )"), lines.get(i + 1).strip()));
      }
      return habits;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The first habit that takes in the token that does not fit, or ends just before it. */
  static Optional<TextException> around(List<Token> tokens, int at) {
    int from = Math.max(0, at - REACH);
    List<Token> near = tokens.subList(from, Math.min(tokens.size(), at + REACH));
    String text =
        (from == 0 ? "; " : " ")
            + String.join(" ", near.stream().map(Habits::word).toList())
            + " ; ";
    for (Habit habit : HABITS) {
      for (Matcher found = habit.pattern().matcher(text); found.find(); ) {
        int first = from + wordsBefore(text, found.start());
        if (first <= Math.min(at, tokens.size() - 1)
            && at <= from + wordsBefore(text, found.end()) + 1) {
          return Optional.of(new TextException(Tokens.span(tokens.get(first)), habit.fix()));
        }
      }
    }
    return Optional.empty();
  }

  private static int wordsBefore(String text, int end) {
    return (int) text.chars().limit(end).filter(c -> c == ' ').count() - 1;
  }

  private static String word(Token token) {
    String text = Tokens.upper(token);
    if (token.getType() == CqlLexer.STRING) {
      return "'";
    }
    return text.length() > LONGEST_WORD || text.contains(" ") ? "\"\"" : text;
  }
}
