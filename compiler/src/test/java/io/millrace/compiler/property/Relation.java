package io.millrace.compiler.property;

import java.util.List;

/**
 * A query with no stream operator.
 *
 * @param isSorted whether its rows come out of a join or an aggregate, and so go by their columns
 */
record Relation(Sql sql, List<Term> columns, boolean isSorted) {}
