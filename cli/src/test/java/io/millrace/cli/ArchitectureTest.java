package io.millrace.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lives here because this module sees all the others. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.millrace");

  private static final String[] RUNTIME = {
    "io.millrace", "io.millrace.api..", "io.millrace.spi..", "io.millrace.runtime.."
  };

  @Test
  void modulesDependOnlyDownwards() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("grammar")
        .definedBy("io.millrace.grammar..")
        .layer("runtime")
        .definedBy(RUNTIME)
        .layer("compiler")
        .definedBy("io.millrace.compiler..")
        .layer("connectors")
        .definedBy("io.millrace.connector..")
        .layer("testing")
        .definedBy("io.millrace.testing..")
        .layer("metrics")
        .definedBy("io.millrace.metrics..")
        .layer("server")
        .definedBy("io.millrace.server..")
        .layer("cli")
        .definedBy("io.millrace.cli..")
        .whereLayer("grammar")
        .mayNotAccessAnyLayer()
        .whereLayer("runtime")
        .mayNotAccessAnyLayer()
        .whereLayer("compiler")
        .mayOnlyAccessLayers("grammar", "runtime")
        .whereLayer("connectors")
        .mayOnlyAccessLayers("runtime")
        .whereLayer("testing")
        .mayOnlyAccessLayers("runtime", "connectors")
        .whereLayer("metrics")
        .mayOnlyAccessLayers("runtime")
        .whereLayer("server")
        .mayOnlyAccessLayers("grammar", "runtime", "compiler", "connectors", "metrics")
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "org.objectweb.asm.., io.millrace.compiler.bytecode",
    "org.antlr.., io.millrace.grammar..",
    "io.javalin.., io.millrace.server..",
    "org.jline.., io.millrace.cli.shell",
    "org.eclipse.lsp4j.., io.millrace.cli.lsp"
  })
  void aLibraryStaysInItsPlace(String library, String place) {
    noClasses()
        .that()
        .resideOutsideOfPackage(place)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(PRODUCT);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.(**)").should().beFreeOfCycles().check(PRODUCT);
  }
}
