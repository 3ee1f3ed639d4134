package io.millrace.runtime.function.aggregate;

import java.util.List;

/**
 * Where the aggregates are. These classes are reflected on at every start, so their signatures and
 * static initialisers name no type of another library.
 */
public final class AggregateLibrary {
  public static final List<Class<?>> CLASSES =
      List.of(
          Count.class,
          IntegerSum.class,
          IntervalSum.class,
          CompactDecimalSum.class,
          DecimalSum.class,
          DoubleSum.class,
          ExactDoubleSum.class,
          KeyMin.class,
          KeyMax.class,
          KeyExtremes.class,
          ValueMin.class,
          ValueMax.class,
          ValueExtremes.class,
          KeyEnds.class,
          ValueEnds.class,
          Sequence.class,
          KeyArgEnds.class,
          ValueArgEnds.class,
          ArgExtremes.class,
          Concatenation.class,
          Truths.class,
          Moments.class,
          ExactMoments.class,
          CoMoments.class,
          ExactCoMoments.class,
          Percentiles.Median.class,
          Percentiles.IntervalMedian.class,
          Percentiles.Continuous.class,
          Percentiles.IntervalContinuous.class,
          Percentiles.Discrete.class,
          Histogram.class,
          DistinctSketch.class,
          DistinctValues.class);

  private AggregateLibrary() {}
}
