/** Reads reference tables from a database, and keeps tables there up to date. */
@NullMarked
package io.millrace.connector.jdbc;

import org.jspecify.annotations.NullMarked;
