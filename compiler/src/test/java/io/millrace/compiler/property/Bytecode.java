package io.millrace.compiler.property;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Millrace;
import io.millrace.api.Program;
import io.millrace.compiler.CqlCompiler;
import io.millrace.runtime.program.CompiledProgram;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.util.CheckClassAdapter;

/** Compiles for the properties, and has ASM check every generated class. */
public final class Bytecode {
  private Bytecode() {}

  public static Program compile(String text, boolean rewrites) {
    Program program =
        rewrites ? Millrace.compile(text) : CqlCompiler.withoutRewrites().compile(text);
    verify(((CompiledProgram) program).classes());
    return program;
  }

  /** Cuts the program's queries into pieces, and checks their classes. */
  static void verifyPieces(Program program) {
    verify(((CompiledProgram) program).cuts().classes());
  }

  private static void verify(Map<String, byte[]> classes) {
    ClassLoader loader =
        new ClassLoader(Bytecode.class.getClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = classes.get(name);
            return bytes == null
                ? super.findClass(name)
                : defineClass(name, bytes, 0, bytes.length);
          }
        };
    classes.forEach((name, bytes) -> {
      StringWriter faults = new StringWriter();
      CheckClassAdapter.verify(new ClassReader(bytes), loader, false, new PrintWriter(faults));
      assertThat(faults.toString()).as("faults in %s", name).isEmpty();
    });
  }
}
