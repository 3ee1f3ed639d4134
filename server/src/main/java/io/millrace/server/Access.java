package io.millrace.server;

import io.javalin.security.RouteRole;

/** Marks the routes that need no token. */
enum Access implements RouteRole {
  OPEN
}
