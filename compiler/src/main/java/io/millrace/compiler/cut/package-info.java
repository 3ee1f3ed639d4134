/** Works out each operator's partition key, and cuts a physical plan where that changes. */
@NullMarked
package io.millrace.compiler.cut;

import org.jspecify.annotations.NullMarked;
