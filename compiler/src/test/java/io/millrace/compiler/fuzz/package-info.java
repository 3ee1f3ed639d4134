/**
 * Targets for Jazzer. The build only replays the inputs under {@code src/test/resources/fuzz}. To
 * look for more, put Jazzer's jar on the tests' class path, and run {@code
 * com.code_intelligence.jazzer.Jazzer --target_class=TARGET DIRECTORY_OF_INPUTS}.
 */
package io.millrace.compiler.fuzz;
