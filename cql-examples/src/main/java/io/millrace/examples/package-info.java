/**
 * Small programs that embed Millrace. Each is one file, which runs from the unpacked archive with
 * {@code java -cp 'lib/*' FILE.java}.
 */
package io.millrace.examples;
