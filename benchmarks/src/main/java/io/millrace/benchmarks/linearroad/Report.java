package io.millrace.benchmarks.linearroad;

import java.time.Instant;

/** Where a car is, in feet along its road, and how fast it goes, in miles an hour. */
public record Report(
    Instant ts, int car, int speed, int road, int lane, int direction, int position) {
  static final int MILE = 5_280;
  static final int EXIT_LANE = 4;

  /** The seconds between a car's reports. */
  static final int PERIOD = 30;
}
