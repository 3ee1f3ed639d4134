package io.millrace.testing;

import static java.util.stream.Collectors.joining;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.DeltaType;
import io.millrace.runtime.text.Printable;
import java.util.ArrayList;
import java.util.List;

/** What happened is not what a script expects. */
final class Mismatch extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** A diff can take quadratic time, so it looks at so many lines from the first difference. */
  private static final int COMPARED = 500;

  private static final int SHOWN = 40;
  private static final int CONTEXT = 2;

  /** Shows the lines as a script would have them, so that they can be pasted into one. */
  Mismatch(Line place, String summary, List<String> expected, List<String> actual) {
    this(place.place() + ": " + summary + diff(expected, actual));
  }

  private Mismatch(String message) {
    super(message, null, false, false);
  }

  Mismatch and(Mismatch other) {
    return new Mismatch(getMessage() + "\n" + other.getMessage());
  }

  private static String diff(List<String> expected, List<String> actual) {
    int same = 0;
    while (same < Math.min(expected.size(), actual.size())
        && expected.get(same).equals(actual.get(same))) {
      same++;
    }
    int from = Math.max(0, same - CONTEXT);
    List<String> lines = new ArrayList<>();
    for (AbstractDelta<String> delta :
        DiffUtils.diff(part(expected, from), part(actual, from), true).getDeltas()) {
      if (delta.getType() == DeltaType.EQUAL) {
        delta.getSource().getLines().forEach(line -> lines.add("            " + line));
      } else {
        delta.getSource().getLines().forEach(line -> lines.add("missing     " + line));
        delta.getTarget().getLines().forEach(line -> lines.add("unexpected  " + line));
      }
    }
    return (from > 0 ? "\n  ..." : "")
        + lines.stream()
            .limit(SHOWN)
            .map(line -> "\n  " + Printable.escape(line))
            .collect(joining())
        + (lines.size() > SHOWN ? "\n  ..." : "");
  }

  private static List<String> part(List<String> lines, int from) {
    return lines.subList(from, Math.min(lines.size(), from + COMPARED));
  }
}
