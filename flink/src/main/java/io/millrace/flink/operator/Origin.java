package io.millrace.flink.operator;

import java.io.Serializable;
import java.util.List;

/**
 * Where a stream's rows come from.
 *
 * @param name what messages call it
 * @param parts the names of its files or partitions, as far as they are known before the job starts
 * @param isLive whether its rows have no end
 * @param followsFlink whether Flink's watermarks alone move its time, in place of its LATENESS
 */
public record Origin(String name, List<String> parts, boolean isLive, boolean followsFlink)
    implements Serializable {}
