/** The operator tree and its expressions: immutable, typed, and with every name resolved. */
@NullMarked
package io.millrace.compiler.plan;

import org.jspecify.annotations.NullMarked;
