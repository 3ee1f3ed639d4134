/** Deploys, replaces, starts and stops the applications that share an engine. */
@NullMarked
package io.millrace.server.application;

import org.jspecify.annotations.NullMarked;
