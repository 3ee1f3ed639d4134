package io.millrace.compiler.pattern;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An output row, at a time in nanoseconds. */
record Result(long time, List<@Nullable Double> values) {}
