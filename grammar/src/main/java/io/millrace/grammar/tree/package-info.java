/** The syntax tree: immutable, as it was written, with the place of every part. */
@NullMarked
package io.millrace.grammar.tree;

import org.jspecify.annotations.NullMarked;
