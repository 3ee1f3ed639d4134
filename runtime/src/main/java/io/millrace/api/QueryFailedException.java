package io.millrace.api;

/** A query has stopped for good, for instance at its limit of state. Other queries go on. */
public final class QueryFailedException extends MillraceException {
  private static final long serialVersionUID = 1;

  /** Takes the query's name and what stopped it. */
  public QueryFailedException(String query, Throwable cause) {
    super("query " + query + " has stopped: " + cause.getMessage(), cause);
  }
}
