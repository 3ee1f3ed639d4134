/** The standalone server: applications, their rows and their results, over HTTP. */
@NullMarked
package io.millrace.server;

import org.jspecify.annotations.NullMarked;
