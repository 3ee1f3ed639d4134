package io.millrace.runtime.function.scalar;

import org.jspecify.annotations.Nullable;

/** Builds text, and fails as soon as it passes the limit on the size of a result. */
public final class LimitedText {
  private final StringBuilder text = new StringBuilder();
  private long characters;

  /** NULL adds nothing. */
  public LimitedText append(@Nullable String more) {
    if (more != null) {
      characters = Limits.checkCharacters(characters + SubstringFunctions.length(more));
      text.append(more);
    }
    return this;
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
