package io.millrace.benchmarks.files;

import io.millrace.benchmarks.peer.Flink;
import java.util.concurrent.ExecutionException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;

/** W2 in Flink SQL, as a batch job with parallelism 2. */
public final class FlinkJob {

  private static final String QUERY =
      """
      INSERT INTO results
      SELECT symbol, COUNT(*), SUM(qty), AVG(price), MIN(price), MAX(price)
      FROM trades GROUP BY FLOOR(ts TO SECOND), symbol\
      """;

  private FlinkJob() {}

  /** Takes the input and the output, which becomes a folder. */
  public static void main(String[] paths) throws ExecutionException, InterruptedException {
    Configuration configuration = Flink.configuration();
    configuration.setString("execution.runtime-mode", "batch");
    configuration.setString("execution.batch-shuffle-mode", "ALL_EXCHANGES_PIPELINED");
    configuration.setString("jobmanager.scheduler", "Default");
    configuration.setString("parallelism.default", "2");
    TableEnvironment tables = TableEnvironment.create(configuration);
    tables.executeSql(
        """
        CREATE TABLE trades (ts TIMESTAMP(3), symbol STRING, price DOUBLE, qty INT, account BIGINT)
        WITH ('connector' = 'filesystem', 'path' = 'file://%s', 'format' = '%s')\
        """
            .formatted(paths[0], TradeFile.isCsv(paths[0]) ? "csv" : "json"));
    tables.executeSql(
        """
        CREATE TABLE results (symbol STRING, n BIGINT, volume INT, mean DOUBLE, lo DOUBLE, hi DOUBLE)
        WITH ('connector' = 'filesystem', 'path' = 'file://%s', 'format' = 'csv')\
        """
            .formatted(paths[1]));
    tables.executeSql(QUERY).await();
    System.exit(0);
  }
}
