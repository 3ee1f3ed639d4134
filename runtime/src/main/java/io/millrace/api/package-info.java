/** The embedded API: engines, inputs, queries and their results. */
@NullMarked
package io.millrace.api;

import org.jspecify.annotations.NullMarked;
