/** Keeps a server across a crash, in checkpoints and a journal of requests. */
@NullMarked
package io.millrace.server.journal;

import org.jspecify.annotations.NullMarked;
