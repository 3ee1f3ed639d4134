/**
 * The format of checkpoints, and the folder that holds them. docs/state-format.md describes both.
 */
@NullMarked
package io.millrace.runtime.checkpoint;

import org.jspecify.annotations.NullMarked;
