package io.millrace.connector.jdbc;

class H2Test extends DatabaseCases {
  @Override
  String url() {
    return "jdbc:h2:mem:test";
  }

  @Override
  String dropOthers() {
    return "SELECT ABORT_SESSION(session_id) FROM information_schema.sessions WHERE session_id <> SESSION_ID()";
  }
}
