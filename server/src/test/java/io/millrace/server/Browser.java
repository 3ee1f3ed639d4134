package io.millrace.server;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.Alert;
import org.openqa.selenium.By;
import org.openqa.selenium.NoAlertPresentException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.os.ExecutableFinder;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium, which can reach nothing but loopback. */
final class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  final RemoteWebDriver driver;
  private final ChromeDriverService service;

  /** The driver is named, so that Selenium does not go and download one. */
  Browser() throws IOException {
    String executable =
        requireNonNull(new ExecutableFinder().find("chromedriver"), "no chromedriver on the PATH");
    service = new ChromeDriverService.Builder().usingDriverExecutable(new File(executable)).build();
    service.start();
    ChromeOptions options =
        new ChromeOptions()
            .addArguments(
                "--headless",
                "--window-size=1440,1000",
                "--disable-gpu",
                "--disable-quic",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-first-run",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "WARNING"));
    driver = new RemoteWebDriver(service.getUrl(), options, false);
    driver.manage().timeouts().implicitlyWait(PATIENCE);
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  void press(String label) {
    driver.findElement(By.xpath("//button[normalize-space() = '" + label + "']")).click();
  }

  Alert question() {
    return Awaitility.await()
        .atMost(PATIENCE)
        .ignoreException(NoAlertPresentException.class)
        .until(() -> driver.switchTo().alert(), Objects::nonNull);
  }

  /** The text of each match as it is shown, all read at one moment. */
  List<String> texts(String selector) {
    Object texts =
        driver.executeScript(
            "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText.trim())",
            selector);
    return ((List<?>) texts).stream().map(String::valueOf).toList();
  }

  /** What has been logged since the last call, but for the server's refusals. */
  List<String> complaints() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .filter(message -> !message.matches(".*responded with a status of 4(00|01|22) .*"))
        .toList();
  }

  static void eventually(ThrowingRunnable assertion) {
    Awaitility.await().pollDelay(Duration.ZERO).atMost(PATIENCE).untilAsserted(assertion);
  }

  @Override
  public void close() {
    driver.quit();
    service.stop();
  }
}
