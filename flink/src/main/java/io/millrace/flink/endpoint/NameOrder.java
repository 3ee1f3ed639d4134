package io.millrace.flink.endpoint;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.assigners.FileSplitAssigner;
import org.jspecify.annotations.Nullable;

/** Hands files out in the order of their numbers, which decides between rows of one time. */
final class NameOrder implements FileSplitAssigner {
  private final TreeSet<FileSourceSplit> left =
      new TreeSet<>(Comparator.comparingInt(split -> Integer.parseInt(split.splitId())));

  NameOrder(Collection<FileSourceSplit> splits) {
    left.addAll(splits);
  }

  @Override
  public Optional<FileSourceSplit> getNext(@Nullable String host) {
    return Optional.ofNullable(left.pollFirst());
  }

  @Override
  public void addSplits(Collection<FileSourceSplit> splits) {
    left.addAll(splits);
  }

  @Override
  public Collection<FileSourceSplit> remainingSplits() {
    return List.copyOf(left);
  }
}
