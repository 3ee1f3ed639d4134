package io.millrace.cli;

import static java.util.stream.Collectors.joining;

import io.millrace.api.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** What a terminal shows while a run goes on: its relations as they stand, and its progress. */
final class Dashboard implements Consumer<Progress>, AutoCloseable {
  private static final long FRAME = TimeUnit.MILLISECONDS.toNanos(200);

  /** A run spends at most about a tenth of its time on drawing, however large its relations. */
  private static final int WORK_PER_DRAWING = 10;

  private final List<RelationView> relations;
  private final Screen screen = new Screen();
  private final ProgressBar bar = new ProgressBar();
  private final long start = System.nanoTime();
  private long nextFrame = FRAME;

  Dashboard(List<RelationView> relations) {
    this.relations = relations;
  }

  @Override
  public void accept(Progress progress) {
    long elapsed = System.nanoTime() - start;
    if (elapsed < nextFrame) {
      return;
    }
    int room = Math.max(0, Screen.height() - 3);
    List<String> lines = new ArrayList<>();
    relations.forEach(relation -> lines.addAll(relation.lines(room / relations.size())));
    lines.subList(Math.min(room, lines.size()), lines.size()).clear();
    double seconds = elapsed / 1e9;
    if (Screen.showsProgress() && seconds >= 1) {
      lines.add(bar.line(progress, seconds));
    }
    screen.show(lines);
    long drawing = System.nanoTime() - start - elapsed;
    nextFrame = elapsed + Math.max(FRAME, WORK_PER_DRAWING * drawing);
  }

  /** Leaves each relation on the terminal in full. */
  @Override
  public void close() {
    screen.close();
    for (RelationView relation : relations) {
      System.out.print(
          relation.lines(Integer.MAX_VALUE).stream().map(line -> line + "\n").collect(joining()));
    }
    if (!relations.isEmpty()) {
      System.err.println(
          "note: a relation is shown as it last stood; --format table lists every change");
    }
  }
}
