/** The engine: puts rows in time order, runs the queries' stages, and hands out their results. */
@NullMarked
package io.millrace.runtime.engine;

import org.jspecify.annotations.NullMarked;
