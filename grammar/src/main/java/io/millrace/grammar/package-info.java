/** Parses CQL text into a syntax tree. */
@NullMarked
package io.millrace.grammar;

import org.jspecify.annotations.NullMarked;
