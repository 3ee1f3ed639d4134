/**
 * The standalone server: its settings, its port and its sandbox. The packages below are internal.
 */
@NullMarked
package io.millrace.server;

import org.jspecify.annotations.NullMarked;
