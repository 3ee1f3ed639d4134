package io.millrace.compiler.plan;

import io.millrace.api.Type;
import java.lang.reflect.Method;
import java.util.List;

/**
 * A Java method as one call sees it.
 *
 * @param parameters the method's, in order, but for an accumulator's state
 * @param zone the time zone of the call's program
 */
public record Routine(
    String name,
    Method method,
    List<Passing> parameters,
    Passing result,
    Type type,
    boolean canFail,
    boolean isUsers,
    String zone) {

  /**
   * How a value goes to a parameter, or comes from a result.
   *
   * @param takesNull for a result, whether it may be null
   */
  public record Passing(Mode mode, Class<?> javaType, boolean takesNull) {
    public boolean isArgument() {
      return mode != Mode.ZONE && mode != Mode.TYPE && mode != Mode.COUNT;
    }
  }

  public enum Mode {
    CARRIER,
    BOXED,
    /** As a long that sorts as the value does. */
    KEY,
    BIG_DECIMAL,
    /** As users see values. */
    JAVA,
    PREPARED,
    ZONE,
    TYPE,
    /** The number of an aggregate's rows. */
    COUNT
  }

  /** For a variadic method, the last is repeated. */
  public Passing argument(int index) {
    List<Passing> arguments = parameters.stream().filter(Passing::isArgument).toList();
    return arguments.get(Math.min(index, arguments.size() - 1));
  }
}
