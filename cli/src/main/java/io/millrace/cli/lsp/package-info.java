/** The language server, on LSP4J. */
@NullMarked
package io.millrace.cli.lsp;

import org.jspecify.annotations.NullMarked;
