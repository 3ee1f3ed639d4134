package io.millrace.connector.file;

import io.millrace.runtime.text.Printable;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** What all the values of one column have in common. */
final class Profile {
  /** After so many values that can only be text, the others are not looked at. */
  private static final int ENOUGH_TEXT = 100;

  private static final Pattern CLOCK =
      Pattern.compile("([01]?\\d|2[0-3]):[0-5]\\d(:[0-5]\\d(\\.\\d{1,9})?)?");
  private static final Pattern AMOUNT =
      Pattern.compile("-?(\\p{Sc}\\h?-?[\\d.,]++|[\\d.,]++\\h?[\\p{Sc}%])");
  private static final Pattern TIME_WORD =
      Pattern.compile(
          "(?:^|[^a-zA-Z]|(?<=[a-z])(?=[A-Z]))"
              + "(?i:t|ts|dt|at|day|when|epoch|created|updated|modified)(?![a-z])|(?i:time|date)");

  /** In the order in which they are tried. */
  private enum Kind {
    NUMBER,
    BOOLEAN,
    CLOCK,
    TIME,
    TEXT
  }

  /** The values of one kind. */
  private static final class Seen {
    final Kind kind;
    final String first;
    final String place;
    long count;

    Seen(Kind kind, String first, String place) {
      this.kind = kind;
      this.first = first;
      this.place = place;
    }
  }

  private static final Kind[] KINDS = Kind.values();

  final NumberProfile numbers;

  /** The values that look like marks for a missing one, such as NA. */
  final Set<String> markers = new TreeSet<>();

  private final TimeProfile times = new TimeProfile();
  private final Map<Kind, Seen> seen = new EnumMap<>(Kind.class);
  private boolean isOpen = true;
  private Kind last = Kind.TEXT;

  Profile(List<NumberStyle> styles) {
    numbers = new NumberProfile(styles);
  }

  /** Whether a value is more than text, as the cells of a header are not. */
  static boolean isTyped(String text) {
    return !text.isBlank()
        && new Profile(NumberStyle.COMMON).kindOf(text.strip(), false) != Kind.TEXT;
  }

  /** The place is asked for only where the value is the first of its kind. */
  void add(String value, boolean isJsonNumber, Supplier<String> place) {
    if (value.isEmpty() || !isOpen()) {
      return;
    }
    String text = value.strip();
    Kind kind = text.isEmpty() ? Kind.TEXT : kindOf(text, isJsonNumber);
    if (kind == Kind.TEXT && value.length() < 10 && Cells.looksMissing(value)) {
      markers.add(value);
      return;
    }
    Seen alike = seen.get(kind);
    if (alike == null) {
      alike = new Seen(kind, value, place.get());
      seen.put(kind, alike);
    }
    alike.count++;
    isOpen = kind != Kind.TEXT || alike.count < ENOUGH_TEXT;
  }

  /** Whether more values can change the outcome. */
  boolean isOpen() {
    return isOpen;
  }

  private Kind kindOf(String text, boolean isJsonNumber) {
    if (last != Kind.TEXT && takes(last, text, isJsonNumber)) {
      return last;
    }
    if (markers.contains(text)) {
      return Kind.TEXT;
    }
    for (Kind kind : KINDS) {
      if (kind != last && kind != Kind.TEXT && takes(kind, text, isJsonNumber)) {
        last = kind;
        return kind;
      }
    }
    return Kind.TEXT;
  }

  private boolean takes(Kind kind, String text, boolean isJsonNumber) {
    return switch (kind) {
      case NUMBER -> numbers.add(text, isJsonNumber);
      case BOOLEAN -> text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
      case CLOCK -> CLOCK.matcher(text).matches();
      case TIME -> text.length() >= 6 && times.add(text);
      case TEXT -> true;
    };
  }

  /** The values that are not missing. */
  long count() {
    return seen.values().stream().mapToLong(alike -> alike.count).sum();
  }

  private boolean isAll(Kind kind) {
    return seen.keySet().equals(Set.of(kind));
  }

  boolean isNumber() {
    return isAll(Kind.NUMBER);
  }

  boolean isTimeOfDay() {
    return isAll(Kind.CLOCK);
  }

  Guess guess(String name, NumberStyle style) {
    if (isNumber()) {
      return numbers.guess(style, TIME_WORD.matcher(name).find());
    } else if (isAll(Kind.TIME)) {
      return times.guess();
    } else if (isAll(Kind.BOOLEAN)) {
      return new Guess("BOOLEAN");
    }
    Guess text = new Guess("VARCHAR");
    if (count() == 0) {
      return text.with(Remark.of(Remark.Kind.DEFAULT, "has no values to tell its type"));
    }
    List<Seen> ranked =
        seen.values().stream().sorted(Comparator.comparingLong(alike -> -alike.count)).toList();
    Seen commonest = ranked.get(0);
    if (commonest.kind == Kind.TEXT && AMOUNT.matcher(commonest.first).matches()) {
      return text.with(
          Remark.choice("text, because of the unit in %s", Printable.quote(commonest.first)));
    } else if (ranked.size() == 1 || commonest.kind == Kind.TEXT || commonest.kind == Kind.CLOCK) {
      return text;
    }
    long others = count() - commonest.count;
    boolean mayBeMistakes = others < commonest.count && others <= 1 + commonest.count / 100;
    return text.with(
        Remark.of(
            mayBeMistakes ? Remark.Kind.DOUBT : Remark.Kind.CHOICE,
            "text, because of %s at %s; most values are %ss",
            Printable.quote(ranked.get(1).first),
            ranked.get(1).place,
            commonest.kind.name().toLowerCase(Locale.ROOT)));
  }
}
