/** Rows in memory: flat arrays of words and references, and where each column lies in them. */
@NullMarked
package io.millrace.runtime.row;

import org.jspecify.annotations.NullMarked;
