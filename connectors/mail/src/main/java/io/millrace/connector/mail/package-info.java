/** Sends results as mail. */
@NullMarked
package io.millrace.connector.mail;

import org.jspecify.annotations.NullMarked;
