package io.millrace.connector.file;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The values of the option {@code format}. */
public enum FileFormat {
  CSV,
  TSV,
  /** One object a line. */
  JSONL,
  /** One array of objects. As an input, also objects that follow one another. */
  JSON,
  /** Aligned columns, as an output only. */
  TABLE;

  /** The format that a file's name stands for, with or without {@code .gz}, if there is one. */
  public static @Nullable FileFormat ofFileName(String name) {
    String plain = name.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    return switch (plain.substring(Math.max(0, plain.lastIndexOf('.')))) {
      case ".csv" -> CSV;
      case ".tsv", ".tab" -> TSV;
      case ".jsonl", ".ndjson" -> JSONL;
      case ".json" -> JSON;
      default -> null;
    };
  }

  boolean isJson() {
    return this == JSON || this == JSONL;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
