package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.DeploymentException;
import io.millrace.api.Type;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.QueryDefinition.Parameter;
import io.millrace.runtime.text.Texts;
import io.millrace.runtime.value.JavaValues;
import io.millrace.runtime.value.ValueException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives a query's parameters the values that the caller bound. */
public final class Parameters {
  private Parameters() {}

  public static List<Object> bind(QueryDefinition query, Map<String, Object> values) {
    List<Object> carriers = new ArrayList<>();
    for (Parameter parameter : query.parameters()) {
      Object value = values.get(parameter.name());
      if (value == null) {
        throw new DeploymentException(
            "query " + query.name() + " needs a value for :" + parameter.name());
      }
      try {
        Object carrier = requireNonNull(carrier(parameter, value));
        if (parameter.isSize() && ((Number) carrier).longValue() <= 0) {
          throw new ValueException("a size is above 0");
        }
        carriers.add(carrier);
      } catch (ValueException e) {
        throw new DeploymentException("parameter :" + parameter.name() + ": " + e.getMessage());
      }
    }
    return carriers;
  }

  private static @Nullable Object carrier(Parameter parameter, Object value) {
    Type type = parameter.type();
    String text = value.toString();
    if (parameter.isSize() && type.equals(Type.INTERVAL) && text.matches("[0-9.]+")) {
      return Texts.parse(type, text + " seconds", ZoneOffset.UTC);
    }
    return value instanceof String
        ? Texts.parse(type, text, ZoneId.of(parameter.zone()))
        : JavaValues.toCarrier(type, value);
  }
}
