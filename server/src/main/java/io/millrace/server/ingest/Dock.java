package io.millrace.server.ingest;

import io.javalin.http.BadRequestResponse;
import io.javalin.http.ConflictResponse;
import io.javalin.http.ServiceUnavailableResponse;
import io.millrace.api.DeploymentException;
import io.millrace.api.MillraceException;
import io.millrace.connector.file.Documents;
import io.millrace.runtime.engine.BulkInput;
import io.millrace.runtime.engine.LocalEngine;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.server.application.Application;
import io.millrace.server.application.Applications;
import io.millrace.server.core.Delivery;
import io.millrace.server.core.Faults;
import io.millrace.spi.Collector;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The way into one stream, until the applications change. It is for one thread at a time. */
final class Dock {
  /** A delivery that is ready to be made. */
  interface Shipment {
    void make(Receipt.Tally tally);
  }

  private final StreamDefinition stream;
  private final List<Application> users;
  private final BulkInput input;
  private final Documents documents;

  /** Throws what becomes a 404, or a 409 if the stream cannot take requests. */
  Dock(String name, List<Application> applications, LocalEngine engine) {
    users = applications.stream().filter(each -> streamOf(each, name).isPresent()).toList();
    if (users.isEmpty()) {
      throw Applications.unknown(
          "stream",
          name,
          applications.stream().flatMap(each -> each.unit().streams()).map(StreamDefinition::name));
    }
    stream = streamOf(users.get(0), name).orElseThrow();
    for (Application user : users) {
      if (streamOf(user, name).orElseThrow().from() != null) {
        throw new ConflictResponse(
            "application %s reads %s from a source; only a stream without FROM takes requests"
                .formatted(user.name(), stream.name()));
      }
    }
    if (users.stream().allMatch(Application::isStopped)) {
      throw unread();
    }
    input = engine.backstage().bulkInput(name);
    documents = new Documents(stream.name(), input.fields());
  }

  private static Optional<StreamDefinition> streamOf(Application application, String name) {
    return application.program().manifest().inputs().stream()
        .filter(each -> each.name().equalsIgnoreCase(name))
        .findAny();
  }

  /** Throws unless rows are welcome: they would not be lost, and there is room for them. */
  void admit(Receipt.Tally tally) {
    if (stream.kind() == StreamDefinition.Kind.STREAM && !input.isRead()) {
      if (users.stream().noneMatch(this::onlyDeclares)) {
        throw unread();
      }
      tally.warned("no query reads " + stream.name() + ", and a stream keeps no rows");
    }
    try {
      input.requireRoom();
    } catch (MillraceException e) {
      throw new ServiceUnavailableResponse(String.valueOf(e.getMessage()));
    }
  }

  private boolean onlyDeclares(Application user) {
    return !user.isStopped()
        && user.program().queries().stream()
            .noneMatch(query -> query.streams().contains(stream.name()));
  }

  private ConflictResponse unread() {
    return new ConflictResponse(
        "nothing was taken: what reads %s has failed or is stopped; start application %s"
            .formatted(stream.name(), users.get(0).name()));
  }

  private Consumer<Collector> open(Delivery.Rows rows) {
    try {
      return documents.open("body", rows.body(), rows.encoding(), rows.format());
    } catch (DeploymentException e) {
      throw new BadRequestResponse(Receipt.withoutOptions(Faults.describe(e)));
    }
  }

  /** Throws if the delivery is wrong as a whole. It changes nothing. */
  Shipment prepare(Delivery delivery) {
    if (delivery instanceof Delivery.Rows rows) {
      Consumer<Collector> reader = open(rows);
      return tally -> {
        input.send(reader, tally);
        tally.finish();
      };
    } else if (stream.timing() != StreamDefinition.Timing.EVENT) {
      throw new ConflictResponse(stream.name() + " has no event time, so it takes no heartbeats");
    }
    return tally -> input.advanceTo(((Delivery.Heartbeat) delivery).time());
  }
}
