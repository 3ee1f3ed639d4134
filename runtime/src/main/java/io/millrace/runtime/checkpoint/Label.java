package io.millrace.runtime.checkpoint;

/**
 * What a frame holds. Labels alone decide which state a program keeps.
 *
 * @param fingerprint covers all that the state depends on
 * @param revision covers what may change while the state is kept
 * @param isHistory whether the state cannot be worked out again from other state
 */
public record Label(String kind, String name, long fingerprint, long revision, boolean isHistory) {
  public static Label of(String kind, String name) {
    return of(kind, name, 0);
  }

  public static Label of(String kind, String name, long fingerprint) {
    return new Label(kind, name, fingerprint, 0, false);
  }
}
