package io.millrace.runtime.state;

import org.jspecify.annotations.Nullable;

/** The estimated bytes that one owner's structures have taken, against its limit. */
public final class Memory {
  private final long limit;
  private final @Nullable Memory whole;
  private long bytes;

  public Memory(long limit) {
    this(limit, null);
  }

  private Memory(long limit, @Nullable Memory whole) {
    this.limit = limit;
    this.whole = whole;
  }

  /** One that has its own count, and charges this one too. */
  public Memory newPart() {
    return new Memory(limit, this);
  }

  /** Called before a structure grows, and with a negative number when it has shrunk. */
  public void charge(long more) {
    if (whole != null) {
      whole.charge(more);
    } else if (more > limit - bytes) {
      throw new StateLimitException(limit);
    }
    bytes += more;
  }

  public long bytes() {
    return bytes;
  }
}
