package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.millrace.grammar.Lexeme;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class TextMateGrammarTest {
  @Test
  void knowsEveryKeyword() throws IOException {
    JsonObject grammar =
        JsonParser.parseString(Files.readString(Path.of("../editors/vscode/cql.tmLanguage.json")))
            .getAsJsonObject();
    List<String> patterns =
        grammar.getAsJsonArray("patterns").asList().stream()
            .map(JsonElement::getAsJsonObject)
            .filter(rule ->
                rule.get("name").getAsString().matches("(keyword.other|constant.language).*"))
            .map(rule -> rule.get("match").getAsString())
            .toList();
    assertThat(Lexeme.keywords())
        .filteredOn(word -> patterns.stream().noneMatch(word::matches))
        .isEmpty();
  }
}
