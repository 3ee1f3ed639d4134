/** Completion, types and definitions in unfinished text, for the shell and the language server. */
@NullMarked
package io.millrace.cli.assist;

import org.jspecify.annotations.NullMarked;
