/** The {@code cql} command: one class a subcommand, over the public API. */
@NullMarked
package io.millrace.cli;

import org.jspecify.annotations.NullMarked;
