/** Shows what streams, queries and operators are doing, as JSON and as meters. */
@NullMarked
package io.millrace.server.status;

import org.jspecify.annotations.NullMarked;
