/** Times every feature once, at two sizes, to find what is slow and what grows too fast. */
@NullMarked
package io.millrace.benchmarks.survey;

import org.jspecify.annotations.NullMarked;
