/** Publishes an engine's status through Micrometer. */
@NullMarked
package io.millrace.metrics;

import org.jspecify.annotations.NullMarked;
