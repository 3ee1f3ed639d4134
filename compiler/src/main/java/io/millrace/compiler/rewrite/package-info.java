/** Improves a logical plan. No rewrite changes a result, or adds a failure. */
@NullMarked
package io.millrace.compiler.rewrite;

import org.jspecify.annotations.NullMarked;
