package io.millrace.distribution;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The commands of a {@code console} block, and what it shows that they print. */
record Transcript(String commands, String output) {
  static Transcript of(String text) {
    List<String> commands = new ArrayList<>();
    List<String> output = new ArrayList<>();
    for (String line : text.lines().toList()) {
      if (!commands.isEmpty() && goesOn(commands.getLast())) {
        commands.add(commands.removeLast() + "\n" + line);
      } else if (line.startsWith("$ ")) {
        commands.add(line.substring(2));
      } else {
        output.add(line);
      }
    }
    return new Transcript(String.join("\n", commands), String.join("\n", output));
  }

  private static boolean goesOn(String command) {
    return command.endsWith("\\") || command.chars().filter(c -> c == '\'').count() % 2 == 1;
  }

  /** In what the block shows, {@code ...} stands for any text. */
  boolean shows(String printed) {
    String pattern =
        Stream.of(output.strip().split("\\.\\.\\.", -1)).map(Pattern::quote).collect(joining(".*"));
    return Pattern.compile(pattern, Pattern.DOTALL).matcher(printed.strip()).matches();
  }
}
