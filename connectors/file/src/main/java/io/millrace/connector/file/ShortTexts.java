package io.millrace.connector.file;

import org.jspecify.annotations.Nullable;

/**
 * Gives the same String for a short text that keeps coming, which saves making it, hashing it and
 * comparing it. Threads share it without a lock: a race costs only a String.
 */
final class ShortTexts {
  private static final int MAX_LENGTH = 32;
  private static final int BITS = 13;

  /** Texts that never repeat touch only the hashes. */
  private final int[] hashes = new int[1 << BITS];

  private final @Nullable String[] texts = new String[1 << BITS];

  String of(CharSequence text) {
    int hash = 0;
    for (int i = 0; i < Math.min(text.length(), MAX_LENGTH); i++) {
      hash = 31 * hash + text.charAt(i);
    }
    return of(text, hash);
  }

  /** Takes the hash that the text has as a String. */
  String of(CharSequence text, int hash) {
    if (text.length() > MAX_LENGTH) {
      return text.toString();
    }
    int first = (hash * 0x9E3779B9) >>> (Integer.SIZE - BITS);
    int slot = hashes[first] == hash ? first : first ^ 1;
    if (hashes[slot] != hash) {
      hashes[hashes[first] == 0 ? first : slot] = hash;
      return text.toString();
    }
    String known = texts[slot];
    if (known == null || !known.contentEquals(text)) {
      known = text.toString();
      texts[slot] = known;
    }
    return known;
  }
}
