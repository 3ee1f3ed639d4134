package io.millrace.runtime.function.scalar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.runtime.value.ValueException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JsonTest {
  private static final String ORDER =
      " {\"id\": 1.50, \"a b\": \"\\u00e9\\n\", \"items\": [{\"n\": [1, 2]}, null, true], \"id\": -7e1} ";

  @Test
  void valuesComeOutAsTheyWereWritten() {
    assertThat(JsonFunctions.extract(ORDER)).isEqualTo(ORDER.strip());
    assertThat(JsonFunctions.extract(ORDER, "id")).isEqualTo("-7e1");
    assertThat(JsonFunctions.extract(ORDER, "a b")).isEqualTo("\"\\u00e9\\n\"");
    assertThat(JsonFunctions.elements(JsonFunctions.extract(ORDER, "items")))
        .containsExactly("{\"n\": [1, 2]}", "null", "true");
    assertThat(JsonFunctions.keys(ORDER)).containsExactly("id", "a b", "items", "id");
    for (String scalar : List.of("1", "-0.5", "true", "null", "\"\"")) {
      assertThat(JsonFunctions.extract(scalar)).isEqualTo(scalar);
      assertThat(JsonFunctions.extract("\n" + scalar + "\r\n")).isEqualTo(scalar);
    }
  }

  @Test
  void pathsFindOneValue() {
    assertThat(
            Stream.of("$.items[0].n[-1]", "$.\"a b\"", "$['a b']", "$.items[2]")
                .map(JsonTest::value))
        .containsExactly("2", "é\n", "é\n", "true");
    assertThat(
            Stream.of("$.items", "$.items[1]", "$.items[3]", "$.items[-4]", "$.id.x", "$[0]")
                .map(JsonTest::value))
        .containsOnlyNulls();
    for (String path : List.of("", "id", "$.", "$..a", "$[*]", "$.a.size()")) {
      assertThatThrownBy(() -> new JsonPath(path)).hasMessageContaining("is not a path");
    }
  }

  @Test
  void aFaultAnywhereFails() {
    for (String text :
        List.of(
            "",
            "{\"a\": 1, \"b\": [}",
            "{\"a\": 1} 2",
            "{\"a\": 1",
            "{\"a\": 1, \"b\": \"\\x\"}",
            "{'a': 1}",
            "[".repeat(100_000))) {
      assertThatThrownBy(() -> JsonFunctions.extract(text, "a"))
          .isInstanceOf(ValueException.class)
          .hasMessageContaining("is not JSON");
    }
  }

  private static String value(String path) {
    return JsonFunctions.value(ORDER, new JsonPath(path));
  }
}
