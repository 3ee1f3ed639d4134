/** Moves values between users' Java objects and rows. */
@NullMarked
package io.millrace.runtime.mapping;

import org.jspecify.annotations.NullMarked;
