/** What a connector implements, to bring rows in and take results out. */
@NullMarked
package io.millrace.spi;

import org.jspecify.annotations.NullMarked;
