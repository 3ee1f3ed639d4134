/**
 * Generates a physical plan's code. An operator is given a consumer, and generates the code that
 * hands it each row; so stateless operators fuse into the stateful one that feeds them.
 */
@NullMarked
package io.millrace.compiler.codegen;

import org.jspecify.annotations.NullMarked;
