package io.millrace.api;

/** What a stream does with a row that is below its watermark. */
public enum OnLate {
  /** Rejects it, and tells the sender or the rejection handler. */
  REJECT,
  /** Counts it and goes on. It still reaches the rejection handler and {@code rejected_rows}. */
  DROP,
  /** Moves it up to the watermark, and with it a time column that is a {@code TIMESTAMP}. */
  ADJUST,
  /** Stops the run, and every query that needs the stream in order. */
  FAIL
}
