package io.millrace.compiler.pattern;

import java.util.ArrayList;
import java.util.List;

/** The rows of a partition that a match, or its beginning, gives to variables. */
record Mapping(List<Event> partition, List<Step> steps) {
  record Step(int index, String variable, boolean isExcluded) {}

  Mapping plus(Step step) {
    List<Step> more = new ArrayList<>(steps);
    more.add(step);
    return new Mapping(partition, more);
  }

  Mapping first(int count) {
    return new Mapping(partition, steps.subList(0, count));
  }

  /** The places in the partition of the rows of these variables. */
  List<Integer> indexes(List<String> variables) {
    return steps.stream()
        .filter(step -> variables.contains(step.variable))
        .map(Step::index)
        .toList();
  }
}
