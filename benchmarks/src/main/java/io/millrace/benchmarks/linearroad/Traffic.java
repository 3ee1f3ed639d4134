package io.millrace.benchmarks.linearroad;

import static io.millrace.benchmarks.linearroad.Report.EXIT_LANE;
import static io.millrace.benchmarks.linearroad.Report.MILE;
import static io.millrace.benchmarks.linearroad.Report.PERIOD;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Seeded trips on a road of 100 miles. Every third stretch of five miles is slow. */
final class Traffic {
  private static final int LENGTH = 100 * MILE;
  private static final int CARS_PER_SECOND = 40;
  private static final int SECONDS_BETWEEN_ACCIDENTS = 120;

  private final SplittableRandom random = new SplittableRandom(2004);
  private final List<Instant> seconds;
  private final List<Report> reports = new ArrayList<>();
  private int cars;

  private Traffic(int minutes) {
    seconds = IntStream.range(0, minutes * 60).mapToObj(Instant::ofEpochSecond).toList();
  }

  /** In time order. */
  static List<Report> reports(int roads, int minutes) {
    Traffic traffic = new Traffic(minutes);
    for (int road = 0; road < roads; road++) {
      traffic.fill(road);
    }
    traffic.reports.sort(Comparator.comparing(Report::ts));
    return traffic.reports;
  }

  private void fill(int road) {
    for (int second = 0; second < seconds.size(); second++) {
      for (int i = 0; i < CARS_PER_SECOND; i++) {
        drive(road, second);
      }
      if (second % SECONDS_BETWEEN_ACCIDENTS == 0) {
        // Now and then a car breaks down alone, which is no accident.
        stand(road, second, random.nextInt(4) == 0 ? 1 : 2);
      }
    }
  }

  private void drive(int road, int start) {
    int car = cars++;
    int direction = random.nextInt(2);
    int position = random.nextInt(LENGTH);
    int end = start + PERIOD * random.nextInt(2, 40);
    for (int second = start;
        second <= end && position >= 0 && position < LENGTH;
        second += PERIOD) {
      int speed = position / (5 * MILE) % 3 == 0 ? random.nextInt(15, 50) : random.nextInt(45, 90);
      int lane = second == start ? 0 : second == end ? EXIT_LANE : random.nextInt(1, EXIT_LANE);
      report(second, car, speed, road, lane, direction, position);
      position += (direction == 0 ? 1 : -1) * speed * MILE * PERIOD / 3_600;
    }
  }

  private void stand(int road, int start, int involved) {
    int lane = random.nextInt(1, EXIT_LANE);
    int direction = random.nextInt(2);
    int position = random.nextInt(LENGTH);
    int end = start + PERIOD * random.nextInt(3, 30);
    for (int i = 0; i < involved; i++) {
      int car = cars++;
      for (int second = start + random.nextInt(PERIOD); second <= end; second += PERIOD) {
        report(second, car, 0, road, lane, direction, position);
      }
    }
  }

  private void report(
      int second, int car, int speed, int road, int lane, int direction, int position) {
    if (second < seconds.size()) {
      reports.add(new Report(seconds.get(second), car, speed, road, lane, direction, position));
    }
  }
}
