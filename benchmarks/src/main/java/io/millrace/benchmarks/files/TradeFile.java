package io.millrace.benchmarks.files;

import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Trade;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** The market's trades as text that every side reads natively: SQL's times, and prices in cents. */
public enum TradeFile {
  CSV("", ",", ",", ",", ",", "\n"),
  JSONL("{\"ts\":\"", "\",\"symbol\":\"", "\",\"price\":", ",\"qty\":", ",\"account\":", "}\n");

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS");
  private static final LocalDateTime START = LocalDateTime.of(2024, 3, 1, 9, 0);
  private static final int ROWS_PER_MILLI = Market.ROWS_PER_SECOND / 1_000;

  @SuppressWarnings("ImmutableEnumChecker")
  private final String[] around;

  TradeFile(String... around) {
    this.around = around;
  }

  static boolean isCsv(String path) {
    return path.endsWith(".csv");
  }

  String extension() {
    return name().toLowerCase(Locale.ROOT);
  }

  public void write(Market market, int rows, Path file) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      String time = "";
      for (int row = 0; row < rows; row++) {
        if (row % ROWS_PER_MILLI == 0) {
          time = TIME.format(START.plus(row / ROWS_PER_MILLI, ChronoUnit.MILLIS));
        }
        int first = market.firstRow(row / Market.ROWS_PER_SECOND);
        Trade trade = market.trade(first + row % Market.ROWS_PER_SECOND, 0);
        BigDecimal price = BigDecimal.valueOf(Math.round(trade.price() * 100), 2);
        Object[] values = {time, trade.symbol(), price, trade.qty(), trade.account(), ""};
        StringBuilder line = new StringBuilder(128);
        for (int i = 0; i < values.length; i++) {
          line.append(around[i]).append(values[i]);
        }
        out.append(line);
      }
    }
  }
}
