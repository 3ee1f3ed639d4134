package io.millrace.benchmarks.files;

import static java.util.stream.Collectors.joining;

import com.espertech.esper.common.client.EPCompiled;
import com.espertech.esper.common.client.configuration.Configuration;
import com.espertech.esper.compiler.client.CompilerArguments;
import com.espertech.esper.compiler.client.EPCompileException;
import com.espertech.esper.compiler.client.EPCompilerProvider;
import com.espertech.esper.runtime.client.EPDeployException;
import com.espertech.esper.runtime.client.EPRuntime;
import com.espertech.esper.runtime.client.EPRuntimeProvider;
import io.millrace.benchmarks.peer.Esper;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Trade;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** W2 in Esper, over a CSV file of less than one second, whose times it is spared reading. */
public final class EsperJob {
  private static final String QUERY =
      """
      create context EachSecond start @now end after 1 sec;
      context EachSecond select symbol, count(*), sum(qty), avg(price), min(price), max(price)
      from Trades group by symbol output snapshot when terminated\
      """;

  private final List<String> results = new ArrayList<>();

  private EsperJob() {}

  /** Takes the input and the output. */
  public static void main(String[] paths)
      throws IOException, EPCompileException, EPDeployException {
    Configuration configuration = Esper.configuration();
    EPRuntime runtime = EPRuntimeProvider.getDefaultRuntime(configuration);
    runtime.getEventService().advanceTime(0);
    EPCompiled compiled =
        EPCompilerProvider.getCompiler().compile(QUERY, new CompilerArguments(configuration));
    EsperJob job = new EsperJob();
    runtime.getDeploymentService().deploy(compiled).getStatements()[1].setSubscriber(job);
    for (String line : Files.readAllLines(Path.of(paths[0]))) {
      runtime.getEventService().sendEventBean(trade(line.split(",", -1)), "Trades");
    }
    runtime.getEventService().advanceTime(Market.MICROS_PER_SECOND);
    Files.write(Path.of(paths[1]), job.results);
  }

  private static Trade trade(String[] cells) {
    double price = Double.parseDouble(cells[2]);
    return new Trade(0, cells[1], price, Integer.parseInt(cells[3]), Long.parseLong(cells[4]));
  }

  /** Esper calls this with each result. */
  public void update(Object[] row) {
    results.add(Stream.of(row).map(String::valueOf).collect(joining(",")));
  }
}
