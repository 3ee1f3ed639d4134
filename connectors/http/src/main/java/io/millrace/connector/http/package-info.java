/** Sends results in HTTP requests. */
@NullMarked
package io.millrace.connector.http;

import org.jspecify.annotations.NullMarked;
