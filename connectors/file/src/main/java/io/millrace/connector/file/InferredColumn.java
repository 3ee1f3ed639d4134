package io.millrace.connector.file;

import org.jspecify.annotations.Nullable;

/** A column of an inferred declaration. The path is null where the name finds the column. */
record InferredColumn(String name, @Nullable String path, Guess guess, Profile profile) {}
