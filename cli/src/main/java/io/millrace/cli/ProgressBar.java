package io.millrace.cli;

import io.millrace.api.Progress;
import java.util.Locale;

/** Puts the progress of a run in one line. */
final class ProgressBar {
  private static final int WIDTH = 20;

  private double markSeconds;
  private long markRows;
  private double recentRate;

  /** Input of a known size gets its mean rate, and any other that of the last second or so. */
  String line(Progress progress, double seconds) {
    if (seconds - markSeconds >= 1) {
      recentRate = Math.max(0, progress.rows() - markRows) / (seconds - markSeconds);
      markSeconds = seconds;
      markRows = progress.rows();
    }
    String rows = Counts.of(progress.rows(), "row") + "  ";
    double share = Math.min(1, progress.share());
    if (Double.isNaN(share) || share == 0) {
      return rows + Counts.of(Math.round(recentRate), "row") + "/s";
    }
    int filled = (int) (share * WIDTH);
    long left = Math.round(seconds * (1 - share) / share);
    return String.format(
        Locale.ROOT,
        "[%s%s] %3d%%  %s%s/s  %d:%02d left",
        "#".repeat(filled),
        ".".repeat(WIDTH - filled),
        (int) (100 * share),
        rows,
        Counts.of(Math.round(progress.rows() / seconds), "row"),
        left / 60,
        left % 60);
  }
}
