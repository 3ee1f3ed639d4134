package io.millrace.runtime.engine;

import io.millrace.runtime.state.Memory;

/** What the parts of one engine share. */
record Services(
    Gate gate,
    Reporter reporter,
    ProcessingClock clock,
    long stateLimit,
    Views views,
    Sharding sharding) {

  Memory newMemory() {
    return new Memory(stateLimit);
  }
}
