package io.millrace.compiler.property;

import java.util.EnumSet;
import java.util.Set;

/** What a random query may use, beyond windows, aggregates and views over one stream. */
enum Feature {
  JOINS,
  /** Relations, tables and lookups. */
  RELATIONS,
  SUBQUERIES,
  /** A subquery in every WHERE that has room for one. */
  MANY_SUBQUERIES,
  /** Subqueries in FROM, and WITH. */
  NESTING,
  SET_OPERATORS,
  /** Top-K, ranking and QUALIFY. */
  RANKING,
  /** OVER and LAG on a stream. */
  ANALYTICS,
  DIFFERENCE_USING,
  /** Aggregates with DISTINCT or FILTER. */
  SELECTIVE_AGGREGATES,
  UNNEST,
  /** Reporting windows, lifetimes, WITHIN and EVALUATE EVERY. */
  EVENT_TIME,
  /** SHIFT, and a view's TIME BY. */
  RETIMING,
  /** Divisions that can fail, which the database would make NULL. */
  FAILURES,
  /** ROW_NUMBER over peers that differ, which the database numbers in its own way. */
  TIES;

  static Set<Feature> sharedWithDatabase() {
    return EnumSet.complementOf(EnumSet.of(MANY_SUBQUERIES, FAILURES, TIES, EVENT_TIME, RETIMING));
  }

  static Set<Feature> withEventTime() {
    return EnumSet.complementOf(EnumSet.of(MANY_SUBQUERIES, FAILURES, TIES));
  }
}
