/** Reads statements at a terminal, with JLine. */
@NullMarked
package io.millrace.cli.shell;

import org.jspecify.annotations.NullMarked;
