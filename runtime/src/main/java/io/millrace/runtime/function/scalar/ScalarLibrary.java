package io.millrace.runtime.function.scalar;

import java.util.List;

/**
 * Where the scalar functions are. These classes are reflected on at every start, so their
 * signatures and static initialisers name no type of another library.
 */
public final class ScalarLibrary {
  public static final List<Class<?>> CLASSES =
      List.of(
          Arithmetic.class,
          DecimalArithmetic.class,
          TimeArithmetic.class,
          MathFunctions.class,
          RoundingFunctions.class,
          TextFunctions.class,
          SubstringFunctions.class,
          LikeFunctions.class,
          RegexFunctions.class,
          BinaryFunctions.class,
          CalendarFunctions.class,
          EpochFunctions.class,
          ArrayFunctions.class,
          MapFunctions.class,
          JsonFunctions.class);

  private ScalarLibrary() {}
}
