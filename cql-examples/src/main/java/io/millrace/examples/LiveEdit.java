package io.millrace.examples;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.Deployment;
import io.millrace.api.Engine;
import io.millrace.api.Input;
import io.millrace.api.Program;
import java.time.Instant;

/** An alarm whose limit is lowered while it runs. Its window keeps the rows from before. */
final class LiveEdit {
  record Payment(Instant ts, String card, int amount) {}

  record Alarm(String card, long spent) {}

  private LiveEdit() {}

  static void main() {
    Program program =
        Millrace.compile(
            """
            CREATE STREAM payments (ts TIMESTAMP, card VARCHAR, amount INT) TIME BY ts;
            CREATE QUERY alarms AS ISTREAM(
              SELECT card, SUM(amount) AS spent FROM payments [RANGE 1 HOUR]
              GROUP BY card HAVING SUM(amount) > :most);
            """);
    try (Engine engine = Millrace.newEngine()) {
      Deployment deployment = engine.deploy(program, new Bindings().parameter("most", 100));
      deployment.query("alarms").subscribe(Alarm.class, IO::println);
      Input<Payment> payments = engine.input("payments", Payment.class);

      payments.send(new Payment(Instant.parse("2024-03-01T09:00:00Z"), "gold", 30));
      payments.send(new Payment(Instant.parse("2024-03-01T09:10:00Z"), "gold", 30));
      deployment.replace(program, new Bindings().parameter("most", 70));
      payments.send(new Payment(Instant.parse("2024-03-01T09:20:00Z"), "gold", 20));
      payments.advanceTo(Instant.parse("2024-03-01T09:21:00Z"));
    }
  }
}
