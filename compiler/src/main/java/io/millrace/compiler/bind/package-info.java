/** Resolves names and types, and translates each query plainly into a logical plan. */
@NullMarked
package io.millrace.compiler.bind;

import org.jspecify.annotations.NullMarked;
