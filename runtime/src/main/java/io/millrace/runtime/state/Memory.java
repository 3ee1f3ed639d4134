package io.millrace.runtime.state;

/** The estimated bytes that one owner's structures have taken, against its limit. */
public final class Memory {
  private final long limit;
  private long bytes;

  public Memory(long limit) {
    this.limit = limit;
  }

  /** Called before a structure grows, and with a negative number when it has shrunk. */
  public void charge(long more) {
    if (more > limit - bytes) {
      throw new StateLimitException(limit);
    }
    bytes += more;
  }

  public long bytes() {
    return bytes;
  }
}
