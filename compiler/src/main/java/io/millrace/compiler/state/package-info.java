/** Works out what each operator's state means, by which an edited query finds it again. */
@NullMarked
package io.millrace.compiler.state;

import org.jspecify.annotations.NullMarked;
