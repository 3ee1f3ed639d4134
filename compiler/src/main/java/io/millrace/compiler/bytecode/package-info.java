/** A thin typed layer over ASM, in which a generator reads like the Java that it stands for. */
@NullMarked
package io.millrace.compiler.bytecode;

import org.jspecify.annotations.NullMarked;
