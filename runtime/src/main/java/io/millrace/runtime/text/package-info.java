/** Values as text: reading it without guessing, and writing it so that it reads back. */
@NullMarked
package io.millrace.runtime.text;

import org.jspecify.annotations.NullMarked;
