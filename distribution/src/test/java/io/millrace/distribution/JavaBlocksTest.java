package io.millrace.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the Java in the manual. */
@Timeout(120)
class JavaBlocksTest {
  private static final Pattern CLASS = Pattern.compile("(?m)^public class (\\w+)");

  @TempDir Path folder;

  static Stream<Block> blocks() throws IOException {
    return ManualTest.blocks("java");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("blocks")
  void works(Block block) throws Exception {
    Matcher declared = CLASS.matcher(block.text());
    if (block.attribute("from").isPresent()) {
      assertThat(Files.readString(Page.ROOT.resolve(block.attribute("from").orElseThrow())))
          .containsIgnoringWhitespaces(block.text());
    } else if (block.text().contains("void main(")) {
      assertThat(outputOf(block.text()))
          .isEqualToNormalizingNewlines(block.next().orElseThrow().text());
    } else if (declared.find()) {
      compile(declared.group(1), block.text());
    } else if (block.text().startsWith("@TestFactory")) {
      run("runAll(new Object() {%s}.queries());".formatted(block.text()));
    } else {
      run(block.text());
    }
  }

  private String outputOf(String program) throws IOException, InterruptedException {
    Path source = Files.writeString(folder.resolve("Main.java"), program);
    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--class-path",
                System.getProperty("java.class.path"),
                source.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(java.getInputStream().readAllBytes(), UTF_8);
    assertThat(java.waitFor()).as(output).isZero();
    return output;
  }

  private void run(String statements) throws Exception {
    String body =
        statements.replaceAll("(?m)^ *\\.\\.\\.$", "").replace("Path.of(", "folder.resolve(");
    compile(
        "Fragment",
        """
        import module java.base;
        import static org.junit.jupiter.api.DynamicTest.dynamicTest;
        import io.millrace.*;
        import io.millrace.api.*;
        import io.millrace.metrics.*;
        import io.millrace.server.*;
        import io.millrace.testing.*;
        import org.junit.jupiter.api.*;

        public class Fragment extends io.millrace.distribution.Given {
          protected void run(Path folder) throws Exception {
            %s
          }
        }
        """
            .formatted(body));
    URL[] classes = {folder.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(classes, Given.class.getClassLoader());
        Given fragment =
            loader.loadClass("Fragment").asSubclass(Given.class).getConstructor().newInstance()) {
      fragment.runIn(folder);
    }
  }

  private void compile(String name, String text) throws IOException {
    Path source = Files.writeString(folder.resolve(name + ".java"), text);
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, "-proc:none", source.toString());
    assertThat(status).as(errors.toString(UTF_8)).isZero();
  }
}
