package io.millrace.connector.kafka;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The tests that extend this share one broker, which takes seconds to start. */
@Timeout(60)
@ExtendWith(WithCluster.Starter.class)
abstract class WithCluster {
  static Cluster cluster;

  static final class Starter implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) throws Exception {
      if (cluster == null) {
        Path folder = Files.createTempDirectory("millrace-kafka");
        cluster = new Cluster(folder);
        AutoCloseable end =
            () -> {
              cluster.close();
              Utils.delete(folder.toFile());
            };
        context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).put(Cluster.class, end);
      }
    }
  }

  static void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(20);
    }
  }

  /** A row whose time is so many seconds after 1970. */
  static String row(long second, long n) {
    return "{\"ts\":" + second + ",\"n\":" + n + "}";
  }

  static String stream(String topic, String clauses, String options) {
    return "CREATE STREAM s (ts TIMESTAMP FORMAT 'epoch_seconds', n BIGINT) TIME BY ts %s FROM KAFKA '%s' %s;"
        .formatted(
            clauses, cluster.address(topic), options.isEmpty() ? "" : "WITH (" + options + ")");
  }
}
