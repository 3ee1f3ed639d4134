package io.millrace.benchmarks.linearroad;

import static io.millrace.benchmarks.linearroad.Report.EXIT_LANE;
import static io.millrace.benchmarks.linearroad.Report.MILE;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The same answers from ordinary collections. It relies on a report every 30 seconds of a trip. */
final class PlainJava {
  private record Segment(int road, int direction, int number) {}

  private record Place(Segment segment, int lane, int position) {}

  private record Car(Place place, int reportsFromThere) {}

  private record Flow(int cars, double speed) {}

  private final Answers answers = new Answers();
  private final Map<Integer, Car> cars = new HashMap<>();

  /** These two are of the present minute. */
  private final Map<Segment, Map<Integer, IntSummaryStatistics>> speeds = new HashMap<>();

  private final Map<Place, Set<Integer>> stopped = new HashMap<>();

  /** The last five minutes, the latest first. */
  private final Deque<Map<Segment, Flow>> past = new ArrayDeque<>(List.of(Map.of()));

  private final Map<Segment, Integer> milesToAccident = new HashMap<>();
  private long minute;

  private PlainJava() {}

  static Answers answer(List<Report> reports) {
    PlainJava road = new PlainJava();
    reports.forEach(road::take);
    return road.answers;
  }

  private void take(Report report) {
    for (; minute < report.ts().getEpochSecond() / 60; minute++) {
      closeSpeeds();
      closeAccidents();
    }
    Segment segment = new Segment(report.road(), report.direction(), report.position() / MILE);
    Place place = new Place(segment, report.lane(), report.position());
    Car before = cars.get(report.car());
    int repeats = before != null && before.place.equals(place) ? before.reportsFromThere + 1 : 1;
    speeds
        .computeIfAbsent(segment, _ -> new HashMap<>())
        .computeIfAbsent(report.car(), _ -> new IntSummaryStatistics())
        .accept(report.speed());
    if (report.lane() == EXIT_LANE) {
      cars.remove(report.car());
      return;
    }
    cars.put(report.car(), new Car(place, repeats));
    if (repeats >= 4 && report.lane() > 0) {
      stopped.computeIfAbsent(place, _ -> new HashSet<>()).add(report.car());
    }
    if (before == null || !before.place.segment.equals(segment)) {
      enter(report.car(), segment);
    }
  }

  private void enter(int car, Segment segment) {
    double total = 0;
    int minutes = 0;
    for (Map<Segment, Flow> flows : past) {
      Flow flow = flows.get(segment);
      if (flow != null) {
        total += flow.speed;
        minutes++;
      }
    }
    double speed = minutes == 0 ? 0 : total / minutes;
    Flow last = past.getFirst().get(segment);
    long excess = last == null ? 0 : Math.max(0, last.cars - 50);
    Integer miles = milesToAccident.get(segment);
    answers.toll(car, segment.number, speed, speed < 40 && miles == null ? 2 * excess * excess : 0);
    if (miles != null) {
      answers.warning(car, segment.number, miles);
    }
  }

  private void closeSpeeds() {
    Map<Segment, Flow> flows = new HashMap<>();
    speeds.forEach((segment, byCar) -> {
      double total = byCar.values().stream().mapToDouble(IntSummaryStatistics::getAverage).sum();
      flows.put(segment, new Flow(byCar.size(), total / byCar.size()));
    });
    speeds.clear();
    past.addFirst(flows);
    if (past.size() > 5) {
      past.removeLast();
    }
  }

  private void closeAccidents() {
    milesToAccident.clear();
    stopped.forEach((place, involved) -> {
      Segment at = place.segment;
      for (int miles = 0; miles <= 4 && involved.size() >= 2; miles++) {
        int number = at.number + (at.direction == 0 ? -miles : miles);
        milesToAccident.merge(new Segment(at.road, at.direction, number), miles, Math::min);
      }
    });
    stopped.clear();
  }
}
