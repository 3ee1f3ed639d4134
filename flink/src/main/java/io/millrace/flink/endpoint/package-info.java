/** FROM and INTO clauses, on Flink's own connectors. */
@NullMarked
package io.millrace.flink.endpoint;

import org.jspecify.annotations.NullMarked;
