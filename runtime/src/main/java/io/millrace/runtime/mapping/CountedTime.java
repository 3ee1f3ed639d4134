package io.millrace.runtime.mapping;

import io.millrace.runtime.row.Cell;

/** A TIMESTAMP column that Java sends as a count of units since 1970. */
public record CountedTime(Cell cell, long ticksPerUnit) {}
