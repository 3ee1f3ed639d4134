/**
 * The {@code file} connector: CSV and JSON in, and CSV, JSON and tables out.
 *
 * <p>Input is cut into records before it is parsed, so a fault in one record cannot reach the next.
 * A format then finds the text of each declared column, and {@code Cells} gives it its type.
 */
@NullMarked
package io.millrace.connector.file;

import org.jspecify.annotations.NullMarked;
