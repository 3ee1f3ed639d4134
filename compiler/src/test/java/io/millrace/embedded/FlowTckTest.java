package io.millrace.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Millrace;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Input;
import io.millrace.api.Query;
import io.millrace.api.QueryFailedException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.reactivestreams.tck.TestEnvironment;
import org.reactivestreams.tck.flow.FlowPublisherVerification;
import org.reactivestreams.tck.flow.FlowSubscriberBlackboxVerification;
import org.testng.ITestResult;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;
import org.testng.annotations.AfterMethod;

/** Runs the Reactive Streams TCK, which is written for TestNG. */
class FlowTckTest {
  public record Count(long n) {}

  @ParameterizedTest
  @CsvSource({
    "io.millrace.embedded.FlowTckTest$Out, 22",
    "io.millrace.embedded.FlowTckTest$In, 11"
  })
  void passesEveryRequiredRule(Class<?> suite, int required) {
    TestNG runner = new TestNG(false);
    TestListenerAdapter results = new TestListenerAdapter();
    runner.setVerbose(0);
    runner.setTestClasses(new Class<?>[] {suite});
    runner.addListener(results);
    runner.run();
    assertThat(results.getFailedTests().stream().map(r -> r.getName() + ": " + r.getThrowable()))
        .isEmpty();
    assertThat(results.getPassedTests().stream().map(ITestResult::getName))
        .filteredOn(name -> name.startsWith("required"))
        .hasSize(required);
    assertThat(results.getSkippedTests().stream().map(ITestResult::getName))
        .noneMatch(name -> name.startsWith("required"));
  }

  /** Patient with a signal that must come, and brief in looking for one that must not. */
  private static TestEnvironment environment() {
    return new TestEnvironment(10_000, 20, 10);
  }

  public static final class Out extends FlowPublisherVerification<Count> {
    private final List<Engine> engines = new CopyOnWriteArrayList<>();

    public Out() {
      super(environment(), 300);
    }

    @AfterMethod
    public void closeEngines() {
      engines.forEach(Engine::close);
      engines.clear();
    }

    /** A query's results come as they happen, so each subscriber gets a run of its own. */
    @Override
    public Flow.Publisher<Count> createFlowPublisher(long rows) {
      return subscriber -> {
        Engine engine = Millrace.newEngine();
        engines.add(engine);
        Input<Count> input = engine.registerStream("s", Count.class);
        engine.query("SELECT n FROM s").publisher(Count.class).subscribe(subscriber);
        new Thread(() -> feed(engine, input, rows)).start();
      };
    }

    private void feed(Engine engine, Input<Count> input, long rows) {
      try {
        for (long n = 0; n < rows; n++) {
          input.send(new Count(n));
        }
        engine.endInput(Ending.AT_LAST_ROW);
      } catch (IllegalStateException e) {
        assertThat(e).hasMessage("the engine is closed");
      }
    }

    @Override
    public Flow.Publisher<Count> createFailedFlowPublisher() {
      Engine engine = Millrace.newEngine(new EngineOptions().stateLimit(100_000));
      engines.add(engine);
      Input<Count> input = engine.registerStream("s", Count.class);
      Query query = engine.query("SELECT DISTINCT n FROM s");
      try {
        for (long n = 0; ; n++) {
          input.send(new Count(n));
        }
      } catch (QueryFailedException e) {
        return query.publisher(Count.class);
      }
    }
  }

  public static final class In extends FlowSubscriberBlackboxVerification<Count> {
    public In() {
      super(environment());
    }

    @Override
    public Flow.Subscriber<Count> createFlowSubscriber() {
      CompletableFuture<Flow.Subscriber<? super Count>> made = new CompletableFuture<>();
      var _ = Millrace.newEngine().registerStream("s", Count.class).sendAll(made::complete);
      @SuppressWarnings("unchecked") // it takes every Count
      Flow.Subscriber<Count> subscriber = (Flow.Subscriber<Count>) made.join();
      return subscriber;
    }

    @Override
    public Count createElement(int n) {
      return new Count(n);
    }
  }
}
