package io.millrace.runtime.program;

import io.millrace.api.Diagnostic;
import java.util.List;

/**
 * All of a program but its classes.
 *
 * @param streams those that it declares, and those of the engine that it reads
 * @param derivations each after those whose streams it reads
 */
public record Manifest(
    List<StreamDefinition> streams,
    List<QueryDefinition> queries,
    List<Derivation> derivations,
    List<Declaration> declarations,
    List<Diagnostic> warnings) {}
