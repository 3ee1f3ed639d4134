/** The entry point of the embedded API. */
@NullMarked
package io.millrace;

import org.jspecify.annotations.NullMarked;
