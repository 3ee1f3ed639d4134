package io.millrace.runtime.function.scalar;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns an everyday regular expression into steps for a {@link Backtracker}: one in ASCII, with no
 * flags, named groups or classes, word boundaries, or repeats of what can be empty. RE2/J has
 * already checked its syntax.
 */
final class RegexSteps {
  enum Kind {
    CHARACTER,
    CHOICE,
    MARK,
    START,
    END,
    MATCH
  }

  /**
   * A step, and the number of the next.
   *
   * @param operand the step that a CHOICE tries second, or the group boundary that a MARK sets
   */
  record Step(Kind kind, int next, int operand, BitSet characters) {}

  /** In a set of characters, this stands for all beyond ASCII. */
  static final int BEYOND = 128;

  private static final BitSet NONE = new BitSet();
  private static final Pattern REPEAT =
      Pattern.compile("(?:([*+?])|\\{(0|[1-9]\\d*)(,(0|[1-9]\\d*)?)?})(\\?)?");

  /** Given the step that follows it, a part adds its own steps and returns the first. */
  private record Part(boolean canBeEmpty, IntUnaryOperator before) {}

  private final List<Step> steps = new ArrayList<>();
  private final String source;
  private int at;
  private int groups;
  private boolean isEveryday = true;

  private RegexSteps(String source) {
    this.source = source;
  }

  /** Null if the expression is not an everyday one. */
  static @Nullable Backtracker compile(String source) {
    RegexSteps parser = new RegexSteps(source);
    Part whole = parser.group();
    if (!parser.isEveryday) {
      return null;
    }
    int first = whole.before.applyAsInt(parser.add(Kind.MATCH, 0, 0, NONE));
    return new Backtracker(parser.steps, first, parser.groups);
  }

  private Part group() {
    int mark = 2 * groups++;
    return sequence(List.of(empty(Kind.MARK, mark), choices(), empty(Kind.MARK, mark + 1)));
  }

  /** Reads up to the end, or through the closing bracket. */
  private Part choices() {
    List<Part> parts = new ArrayList<>();
    while (isEveryday && at < source.length() && !take(")")) {
      if (take("|")) {
        Part left = sequence(parts);
        Part right = choices();
        return new Part(
            left.canBeEmpty || right.canBeEmpty,
            next ->
                add(
                    Kind.CHOICE,
                    left.before.applyAsInt(next),
                    right.before.applyAsInt(next),
                    NONE));
      }
      parts.add(repeated(atom()));
    }
    return sequence(parts);
  }

  private static Part sequence(List<Part> parts) {
    return new Part(
        parts.stream().allMatch(Part::canBeEmpty),
        next -> {
          int first = next;
          for (int i = parts.size() - 1; i >= 0; i--) {
            first = parts.get(i).before.applyAsInt(first);
          }
          return first;
        });
  }

  private Part repeated(Part part) {
    Matcher repeat = REPEAT.matcher(source).region(at, source.length());
    if (!isEveryday || !repeat.lookingAt()) {
      return part;
    }
    at = repeat.end();
    isEveryday = !part.canBeEmpty;
    String sign = repeat.group(1);
    int least = sign == null ? Integer.parseInt(repeat.group(2)) : sign.equals("+") ? 1 : 0;
    boolean isEndless = sign == null ? ",".equals(repeat.group(3)) : !sign.equals("?");
    int most =
        sign != null ? 1 : repeat.group(4) == null ? least : Integer.parseInt(repeat.group(4));
    boolean isLazy = repeat.group(5) != null;
    return new Part(
        least == 0,
        next -> {
          int first = next;
          for (int optional = isEndless ? 1 : most - least; optional > 0; optional--) {
            int choice = add(Kind.CHOICE, 0, 0, NONE);
            int more = part.before.applyAsInt(isEndless ? choice : first);
            steps.set(
                choice, new Step(Kind.CHOICE, isLazy ? next : more, isLazy ? more : next, NONE));
            first = choice;
          }
          for (int i = 0; i < least; i++) {
            first = part.before.applyAsInt(first);
          }
          return first;
        });
  }

  private Part atom() {
    if (take("(?:")) {
      return choices();
    } else if (take("(")) {
      return group();
    } else if (take("^")) {
      return empty(Kind.START, 0);
    } else if (take("$")) {
      return empty(Kind.END, 0);
    }
    isEveryday &= "?{".indexOf(source.charAt(at)) < 0;
    BitSet characters = take(".") ? opposite(NONE) : take("[") ? bracketed() : character();
    return new Part(false, next -> add(Kind.CHARACTER, next, 0, characters));
  }

  private BitSet bracketed() {
    boolean isOpposite = take("^");
    BitSet all = new BitSet();
    do {
      isEveryday &= !source.startsWith("[", at);
      BitSet low = character();
      all.or(low);
      if (!source.startsWith("-]", at) && take("-")) {
        BitSet high = character();
        isEveryday &= low.cardinality() == 1 && high.cardinality() == 1;
        all.set(isEveryday ? low.nextSetBit(0) : 0, high.length());
      }
    } while (isEveryday && !take("]"));
    return isOpposite ? opposite(all) : all;
  }

  /** One character, or an escape. */
  private BitSet character() {
    boolean isEscaped = take("\\");
    char letter = source.charAt(at++);
    if (isEscaped && "dwsDWS".indexOf(letter) >= 0) {
      BitSet named =
          switch (Character.toLowerCase(letter)) {
            case 'd' -> ranges("09");
            case 'w' -> ranges("09AZ__az");
            default -> ranges("\t\n\f\r  ");
          };
      return Character.isUpperCase(letter) ? opposite(named) : named;
    }
    isEveryday &= letter < BEYOND && !(isEscaped && Character.isLetterOrDigit(letter));
    return ranges("" + letter + letter);
  }

  /** From the first and the last character of each. */
  private static BitSet ranges(String pairs) {
    BitSet characters = new BitSet();
    for (int i = 0; i < pairs.length(); i += 2) {
      characters.set(pairs.charAt(i), pairs.charAt(i + 1) + 1);
    }
    return characters;
  }

  private static BitSet opposite(BitSet characters) {
    BitSet others = (BitSet) characters.clone();
    others.flip(0, BEYOND + 1);
    return others;
  }

  private Part empty(Kind kind, int operand) {
    return new Part(true, next -> add(kind, next, operand, NONE));
  }

  private int add(Kind kind, int next, int operand, BitSet characters) {
    steps.add(new Step(kind, next, operand, characters));
    return steps.size() - 1;
  }

  private boolean take(String text) {
    boolean isNext = source.startsWith(text, at);
    at += isNext ? text.length() : 0;
    return isNext;
  }
}
