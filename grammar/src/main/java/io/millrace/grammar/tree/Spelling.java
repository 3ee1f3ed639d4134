package io.millrace.grammar.tree;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds what a misspelled word was meant to be. */
public final class Spelling {
  private static final int LONGEST = 100;

  private Spelling() {}

  /** The candidate that the fewest edits away, if one is close. Case does not count. */
  public static Optional<String> closest(String word, Collection<String> candidates) {
    int allowed = word.length() < 3 || word.length() > LONGEST ? 0 : word.length() < 6 ? 1 : 2;
    return candidates.stream()
        .filter(candidate -> Math.abs(candidate.length() - word.length()) <= allowed)
        .filter(candidate -> distance(word, candidate) <= allowed)
        .min(Comparator.comparingInt(candidate -> distance(word, candidate)));
  }

  /** "; did you mean ...?", or nothing. */
  public static String suggestion(String word, Collection<String> candidates) {
    return closest(word, candidates).map(found -> "; did you mean `" + found + "`?").orElse("");
  }

  /** An edit inserts, deletes or replaces a letter, or swaps two. */
  private static int distance(String from, String to) {
    char[] left = from.toLowerCase(Locale.ROOT).toCharArray();
    char[] right = to.toLowerCase(Locale.ROOT).toCharArray();
    int[][] edits = new int[left.length + 1][right.length + 1];
    for (int i = 0; i <= left.length; i++) {
      for (int j = 0; j <= right.length; j++) {
        int least = i + j;
        if (i > 0 && j > 0) {
          least = Math.min(edits[i - 1][j], edits[i][j - 1]) + 1;
          least = Math.min(least, edits[i - 1][j - 1] + (left[i - 1] == right[j - 1] ? 0 : 1));
        }
        if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1]) {
          least = Math.min(least, edits[i - 2][j - 2] + 1);
        }
        edits[i][j] = least;
      }
    }
    return edits[left.length][right.length];
  }
}
