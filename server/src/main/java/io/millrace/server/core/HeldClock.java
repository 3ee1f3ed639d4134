package io.millrace.server.core;

import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * The engine's clock. It never goes back, and stands still while a request is taken. So the time in
 * the journal is all that a replay needs to stamp and judge the rows as before.
 */
public final class HeldClock implements InstantSource {
  private final InstantSource source;
  private volatile @Nullable Instant held;
  private Instant last = Instant.MIN;

  public HeldClock(InstantSource source) {
    this.source = source;
  }

  @Override
  public Instant instant() {
    Instant standing = held;
    return standing != null ? standing : read();
  }

  private synchronized Instant read() {
    return held != null ? last : reach(source.instant());
  }

  private Instant reach(Instant time) {
    last = time.isAfter(last) ? time : last;
    return last;
  }

  /** Stops it now, and gives the time. */
  public synchronized Instant hold() {
    holdAt(source.instant());
    return last;
  }

  public synchronized void holdAt(Instant time) {
    held = reach(time);
  }

  public void release() {
    held = null;
  }
}
