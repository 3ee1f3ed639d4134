/** A compiled program: generated classes, and the manifest that tells an engine how to run them. */
@NullMarked
package io.millrace.runtime.program;

import org.jspecify.annotations.NullMarked;
