/** Stateful operators, as algorithms. Generated subclasses add what depends on a schema. */
@NullMarked
package io.millrace.runtime.operator;

import org.jspecify.annotations.NullMarked;
