/** Takes the rows of requests, and accounts for each. */
@NullMarked
package io.millrace.server.ingest;

import org.jspecify.annotations.NullMarked;
