package io.millrace.runtime.program;

/** The statement of a view, a query or a function, kept so that later programs can use it. */
public record Declaration(String name, boolean isFunction, String text, String zone) {}
