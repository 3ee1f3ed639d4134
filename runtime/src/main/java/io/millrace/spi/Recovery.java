package io.millrace.spi;

import org.jspecify.annotations.Nullable;

/**
 * What an output of an engine that takes checkpoints is opened with.
 *
 * @param id the same whenever this output of this state is opened, and for no other; it is at most
 *     40 letters, digits and hyphens
 * @param saved what {@link Sink#prepare} gave for the checkpoint that is resumed; null at first
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record Recovery(String id, byte @Nullable [] saved) {}
