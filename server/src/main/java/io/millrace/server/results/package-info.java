/** Gives results to readers, none of which can hold up the engine. */
@NullMarked
package io.millrace.server.results;

import org.jspecify.annotations.NullMarked;
