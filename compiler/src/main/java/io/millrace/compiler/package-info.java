/** The compiler's entry points, which run its stages: bind, rewrite, lower and generate. */
@NullMarked
package io.millrace.compiler;

import org.jspecify.annotations.NullMarked;
