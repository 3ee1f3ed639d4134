/** MATCH_RECOGNIZE: a matcher of prioritised threads, which never backtracks. */
@NullMarked
package io.millrace.runtime.pattern;

import org.jspecify.annotations.NullMarked;
