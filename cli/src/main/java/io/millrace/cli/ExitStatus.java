package io.millrace.cli;

/** What the command tells its caller. */
final class ExitStatus {
  static final int DONE = 0;
  static final int FAILED = 1;

  /** The command line or the query is wrong, and nothing ran. */
  static final int WRONG = 2;

  /** Done, but rows were rejected. */
  static final int REJECTED = 3;

  /** What a shell gives a command that Ctrl-C has stopped. */
  static final int STOPPED = 130;

  private ExitStatus() {}
}
