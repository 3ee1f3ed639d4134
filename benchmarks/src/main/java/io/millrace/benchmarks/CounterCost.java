package io.millrace.benchmarks;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Contender;
import io.millrace.benchmarks.workload.Workload;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Times a case with the operators' counters and without. Two JVMs differ by more than the counters
 * cost, so two copies of Millrace's classes take turns in this one, every 100,000 rows.
 */
public final class CounterCost implements LongSupplier {
  private static final long WARM_UP_NANOS = 1_500_000_000;
  private static final long TIMED_NANOS = 1_000_000_000;

  private final Contender contender;

  /** Is called in each copy. */
  public CounterCost(String name) {
    Workload workload = Workload.valueOf(name);
    Conditions conditions = Conditions.plain(workload);
    contender = new MillraceContender(conditions, conditions.market(), new Checksum());
    contender.feedChecked(workload);
  }

  /** Takes one turn, and gives its nanoseconds. */
  @Override
  public long getAsLong() {
    long start = System.nanoTime();
    contender.feedSecond();
    return System.nanoTime() - start;
  }

  /**
   * Prints the time with counters over that without: the geometric mean of the trials, the least
   * and the greatest. The copy that starts first can have an edge, so each does in half of the
   * trials.
   */
  static void print(Workload workload, int trials) throws ReflectiveOperationException {
    DoubleSummaryStatistics logs = new DoubleSummaryStatistics();
    for (int i = 0; i < trials; i++) {
      boolean firstCounts = i % 2 == 0;
      LongSupplier first = new Counting(firstCounts).start(workload);
      LongSupplier second = new Counting(!firstCounts).start(workload);
      medianRatio(first, second, WARM_UP_NANOS);
      double log = Math.log(medianRatio(first, second, TIMED_NANOS));
      logs.accept(firstCounts ? log : -log);
    }
    System.out.printf(
        Locale.ROOT,
        "%s\t%.3f\t%.3f\t%.3f%n",
        workload,
        Math.exp(logs.getAverage()),
        Math.exp(logs.getMin()),
        Math.exp(logs.getMax()));
  }

  private static double medianRatio(LongSupplier first, LongSupplier second, long nanos) {
    List<Double> ratios = new ArrayList<>();
    for (long start = System.nanoTime(); System.nanoTime() - start < nanos; ) {
      ratios.add((double) first.getAsLong() / second.getAsLong());
    }
    ratios.sort(null);
    return ratios.get(ratios.size() / 2);
  }

  /** A copy whose compiler generates counters, or none. */
  private static final class Counting extends Copy {
    private static final String COUNTS = "io.millrace.compiler.codegen.RowCounts";

    private final boolean counts;
    private boolean isEdited;

    Counting(boolean counts) {
      this.counts = counts;
    }

    LongSupplier start(Workload workload) throws ReflectiveOperationException {
      Object side = start(CounterCost.class, workload.name());
      if (!counts && !isEdited) {
        throw new IllegalStateException(COUNTS + " has no method increment to leave out");
      }
      return (LongSupplier) side;
    }

    /** Empties the one method that generates an increment. */
    @Override
    byte[] edit(String name, byte[] original) {
      if (counts || !name.equals(COUNTS)) {
        return original;
      }
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      ClassVisitor editor =
          new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public @Nullable MethodVisitor visitMethod(
                int access, String name, String type, String signature, String[] thrown) {
              MethodVisitor method = super.visitMethod(access, name, type, signature, thrown);
              if (!name.equals("increment")) {
                return method;
              }
              isEdited = true;
              method.visitInsn(Opcodes.RETURN);
              method.visitMaxs(0, 0);
              return null;
            }
          };
      new ClassReader(original).accept(editor, 0);
      return writer.toByteArray();
    }
  }
}
