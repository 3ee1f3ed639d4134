package io.millrace.runtime.engine;

import io.millrace.api.Ending;
import io.millrace.runtime.value.Ticks;
import java.time.Instant;

/**
 * How far time runs at the end of input.
 *
 * @param until a time that the clock reaches even if no row does
 */
record End(Ending how, long until) {
  static End of(Ending how) {
    return new End(how, Ticks.DAWN);
  }

  static End at(Instant time) {
    return new End(Ending.AT_LAST_ROW, Ticks.clamp(time));
  }
}
