/** The structures that operators keep their state in. They take primitives and return slots. */
@NullMarked
package io.millrace.runtime.state;

import org.jspecify.annotations.NullMarked;
