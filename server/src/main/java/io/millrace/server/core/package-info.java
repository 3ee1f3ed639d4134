/** What all parts of a server share: its engine, its clock, its store, and how faults are told. */
@NullMarked
package io.millrace.server.core;

import org.jspecify.annotations.NullMarked;
